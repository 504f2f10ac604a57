#pragma once

#include <string>

#include "gate/data/side.hpp"

namespace clgauge::gate {

/// Reads the JSON of one run of a Google Benchmark program. `metric` is the key that holds the
/// time. Throws usage_error with the cause.
side parse_results(const std::string& text, const std::string& metric);

}  // namespace clgauge::gate
