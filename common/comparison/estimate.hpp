#pragma once

#include <cmath>
#include <functional>
#include <limits>

namespace clgauge::comparison {

/// A change with its confidence interval, as fractions: 0.1 is 10% slower. The upper end is
/// infinite while the samples bound nothing.
struct bounded_change {
  double value = 0;
  double lower = -1;
  double upper = std::numeric_limits<double>::infinity();

  /// Times vary by factors, so the statistics work with the logarithm of candidate over baseline.
  static bounded_change from_log(double log_ratio, double margin) {
    return {std::expm1(log_ratio), std::expm1(log_ratio - margin), std::expm1(log_ratio + margin)};
  }
};

/// A row's change, bounded in one way for each thing that the gate concludes.
struct estimate {
  // For `slower` and `faster`. Any row could raise a false alarm, so these hold for all rows at
  // once.
  bounded_change by_mean;
  bounded_change by_median;  ///< It takes more processes, but strays among them do not widen it.

  // Only the row that did change can be missed, so these need hold only for this row.
  bounded_change own;                                           ///< For `same`.
  double worst_case = std::numeric_limits<double>::infinity();  ///< For ruling out a doubling.

  std::size_t processes = 0;  ///< Of the side that has fewer.

  /// What an inconclusive row shows. It holds for this row alone, with `own_confidence`. No gate
  /// passes while it reaches a doubling.
  bounded_change unsettled{};

  bool spread_is_assumed = false;
  /// What to expect from that many processes a side, at today's change and spread.
  std::function<estimate(std::size_t)> expected_with{};
};

}  // namespace clgauge::comparison
