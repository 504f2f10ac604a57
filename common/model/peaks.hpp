#pragma once

// What a device can do at best, and how near a row comes to that.

#include <optional>
#include <string>

#include "model/row_description.hpp"

namespace clgauge::model {

/// Each figure is zero unless the probe has measured it.
struct peaks {
  double device_bytes_per_second = 0;
  double link_bytes_per_second = 0;
  double float32_flops_per_second = 0;
  double float64_flops_per_second = 0;
  double launch_seconds = 0;  ///< Of a kernel that does next to nothing, by the run's timer.
  std::string error{};        ///< Why the probe gave no figures.
};

/// The parts of the probe that some rows need. The device's part is its bandwidth, its float32
/// arithmetic and its launch.
struct needed_peaks {
  bool device = false;
  bool link = false;
  bool float64 = false;

  void add(const row_description& row);
};

/// The peak that allows a row the least speed.
struct limit {
  std::string bound_by;  ///< "memory", "link", "arithmetic" or "launch".

  /// The time at that peak, over the row's time. Data that may come from a cache have no share of
  /// a bandwidth.
  std::optional<double> share{};
};

/// For a call of `row` that takes `seconds`. Nothing if no measured peak applies to it.
std::optional<limit> limit_of(const row_description& row, double seconds, const peaks& peaks);

}  // namespace clgauge::model
