#pragma once

#include <string>
#include <vector>

#include "model/result.hpp"

namespace clgauge::perf {

/// At least three significant digits, and no exponent.
std::string format_figure(double value);

/// Such as "85% of the memory limit". A row with flops could have any limit, so it gets
/// "arithmetic-bound, 21% of the limit". Empty if the result has no limit.
std::string limit_words(const model::result& result);

/// A line for each problem that has several implementations, at its operation's largest size unless
/// `all_sizes`: how they compare with the baseline, and the featured or else the fastest one with
/// its limit.
std::string summary(std::vector<model::result> results, bool all_sizes);

}  // namespace clgauge::perf
