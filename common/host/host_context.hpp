#pragma once

#include "model/json.hpp"

namespace clgauge {

/// The `context` that Google Benchmark gives a result file: the date, the host's processors and
/// caches, the library's version, and the pairs of --benchmark_context.
json host_context();

}  // namespace clgauge
