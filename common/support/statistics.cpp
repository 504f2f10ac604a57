#include "support/statistics.hpp"

#include <algorithm>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <cmath>

namespace clgauge {

double mean(const std::vector<double>& values) { return boost::math::statistics::mean(values); }

double median(const std::vector<double>& values) {
  std::vector<double> reordered = values;
  return boost::math::statistics::median(reordered);
}

double standard_deviation(const std::vector<double>& values) {
  return values.size() < 2 ? 0 : std::sqrt(boost::math::statistics::sample_variance(values));
}

double coefficient_of_variation(const std::vector<double>& values) {
  const double centre = mean(values);
  return centre == 0 ? 0 : standard_deviation(values) / centre;
}

trimmed_mean trim_ends(std::vector<double> values, std::size_t dropped) {
  std::ranges::sort(values);
  const auto ends = static_cast<std::ptrdiff_t>(dropped);
  const std::vector<double> kept(values.begin() + ends, values.end() - ends);
  for (double& value : values) value = std::clamp(value, kept.front(), kept.back());
  const double kept_share = static_cast<double>(kept.size()) / static_cast<double>(values.size());
  return {mean(kept), std::pow(standard_deviation(values) / kept_share, 2)};
}

}  // namespace clgauge
