#include "support/statistics.hpp"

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

}  // namespace clgauge
