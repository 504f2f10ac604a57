#include "model/result.hpp"

#include <algorithm>

#include "support/statistics.hpp"

namespace clgauge::model {

std::vector<double> result::seconds_per_call() const {
  std::vector<double> times(samples.size());
  std::ranges::transform(samples, times.begin(), &sample::seconds_per_call);
  return times;
}

double result::median_seconds() const { return median(seconds_per_call()); }

}  // namespace clgauge::model
