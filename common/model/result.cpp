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

std::map<std::string, const result*> measured_limits(const std::vector<result>& results) {
  std::map<std::string, const result*> limits;
  for (const result& each : results) {
    const row& row = each.row;
    if (each.samples.empty() || row.may_fit_in_cache || row.bytes == 0 || row.data_path == "host") {
      continue;
    }
    const result*& best = limits[row.data_path];
    if (best == nullptr || each.bytes_per_second() > best->bytes_per_second()) best = &each;
  }
  return limits;
}

}  // namespace clgauge::model
