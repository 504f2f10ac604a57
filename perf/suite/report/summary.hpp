#pragma once

#include <string>
#include <vector>

#include "suite/report/outcome.hpp"

namespace clgauge::perf {

/// At least three significant digits, and no exponent.
std::string format_figure(double value);

/// A line for each problem, at its operation's largest size unless `all_sizes`: how the
/// implementations compare with `boost`, and `tuned` with the best peer and the measured limit.
std::string summary(const std::vector<outcome>& verified, bool all_sizes);

}  // namespace clgauge::perf
