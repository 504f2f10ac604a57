#include "comparison/trimmed_mean.hpp"

#include <algorithm>
#include <cmath>

#include "support/statistics.hpp"

namespace clgauge::comparison {

trimmed_mean trim_ends(std::vector<double> values, std::size_t dropped) {
  std::ranges::sort(values);
  const auto ends = static_cast<std::ptrdiff_t>(dropped);
  const std::vector<double> kept(values.begin() + ends, values.end() - ends);
  for (double& value : values) value = std::clamp(value, kept.front(), kept.back());
  const double kept_share = static_cast<double>(kept.size()) / static_cast<double>(values.size());
  return {mean(kept), std::pow(standard_deviation(values) / kept_share, 2)};
}

}  // namespace clgauge::comparison
