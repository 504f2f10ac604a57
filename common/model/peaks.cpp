#include "model/peaks.hpp"

namespace clgauge::model {
namespace {

/// A launch that explains less of a call's time than this is not what holds the call back.
constexpr double least_share_of_launch = 0.25;

/// No peak is measured for local memory.
double bytes_with_peak(const row_description& row) {
  return row.data_path == "local" ? 0 : row.bytes;
}

bool has_limit(const row_description& row) {
  return row.data_path != "host" &&
         (row.flops > 0 || (bytes_with_peak(row) > 0 && !row.may_fit_in_cache));
}

}  // namespace

void needed_peaks::add(const row_description& row) {
  if (!has_limit(row)) return;
  device = true;
  link |= row.data_path == "link";
  float64 |= row.flops > 0 && row.uses_float64;
}

std::optional<limit> limit_of(const row_description& row, double seconds, const peaks& peaks) {
  const bool crosses_link = row.data_path == "link";
  const double bandwidth =
      crosses_link ? peaks.link_bytes_per_second : peaks.device_bytes_per_second;
  if (!has_limit(row) || bandwidth == 0) return std::nullopt;
  const double moving_seconds = bytes_with_peak(row) / bandwidth;
  limit by_bandwidth{crosses_link ? "link" : "memory"};
  if (!row.may_fit_in_cache) by_bandwidth.share = moving_seconds / seconds;
  if (row.flops == 0) return by_bandwidth;

  const double flops_per_second =
      row.uses_float64 ? peaks.float64_flops_per_second : peaks.float32_flops_per_second;
  if (flops_per_second == 0) return std::nullopt;
  const double computing_seconds = row.flops / flops_per_second;
  const double launch = peaks.launch_seconds;
  if (launch > moving_seconds && launch > computing_seconds &&
      launch >= least_share_of_launch * seconds) {
    return limit{"launch", launch / seconds};
  }
  if (moving_seconds > computing_seconds) return by_bandwidth;
  return limit{"arithmetic", computing_seconds / seconds};
}

}  // namespace clgauge::model
