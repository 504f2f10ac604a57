#pragma once

#include <optional>
#include <string>

#include "worker/client.hpp"

namespace clgauge::perf {

/// How a row ended.
struct outcome {
  worker::row_summary row;
  std::optional<std::string> failure{};
  std::optional<double> median_seconds{};
  std::optional<double> spread{};  ///< The repetitions' coefficient of variation.

  /// Zero if the row has no time or moves no bytes.
  double bytes_per_second() const { return median_seconds ? row.bytes / *median_seconds : 0; }
};

}  // namespace clgauge::perf
