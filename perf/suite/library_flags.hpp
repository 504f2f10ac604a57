#pragma once

#include <string>
#include <vector>

#include "suite/options.hpp"

namespace clgauge::perf {

/// Adds our defaults to the user's --benchmark_* flags, and initialises Google Benchmark with
/// them. Throws usage_error.
library_options initialize_library(const std::string& program, std::vector<std::string> words);

}  // namespace clgauge::perf
