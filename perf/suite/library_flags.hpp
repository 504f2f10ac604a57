#pragma once

#include <string>
#include <vector>

#include "suite/options.hpp"

namespace clgauge::perf {

/// Reads the --benchmark_* flags that the harness carries out itself, and initialises Google
/// Benchmark with the others. Throws usage_error.
library_options initialize_library(const std::string& program, std::vector<std::string> words);

}  // namespace clgauge::perf
