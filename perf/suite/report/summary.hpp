#pragma once

#include <string>
#include <vector>

#include "model/result.hpp"

namespace clgauge::perf {

/// At least three significant digits, and no exponent.
std::string format_figure(double value);

/// A line for each problem, at its operation's largest size unless `all_sizes`: how the
/// implementations compare with the baseline, and the featured one with the best peer and the
/// measured limit.
std::string summary(std::vector<model::result> results, bool all_sizes);

}  // namespace clgauge::perf
