#pragma once

#include <memory>
#include <string>
#include <vector>

#include "worker/serve.hpp"

namespace clgauge::perf {

/// A benchmark suite as a worker, under the flags in `words`. Throws usage_error.
std::unique_ptr<worker::service> start_row_service(const std::string& program,
                                                   const std::vector<std::string>& words);

}  // namespace clgauge::perf
