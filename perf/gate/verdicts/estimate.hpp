#pragma once

#include <cmath>
#include <functional>
#include <vector>

#include "gate/data/side.hpp"

namespace clgauge::gate {

/// A row's change with its confidence interval. Times vary by factors, so the interval is symmetric
/// in the logarithm of candidate over baseline.
struct estimate {
  double log_ratio = 0;
  double half_width = 0;  ///< Infinite if the evidence bounds nothing yet.
  /// How far the true change may lie above the estimate, for this row taken alone. That is enough
  /// to rule out a gross slowdown: a gate passes only if every row does so, and so errs only if
  /// that very row errs.
  double worst_case_margin = 0;
  bool spread_is_assumed = false;
  /// The half-width to expect from that many processes a side, at today's spread.
  std::function<double(std::size_t)> half_width_with;

  bool is_bounded() const { return std::isfinite(upper()); }
  double change() const { return std::expm1(log_ratio); }
  double lower() const { return std::expm1(log_ratio - half_width); }
  double upper() const { return std::expm1(log_ratio + half_width); }
  double worst_case() const { return std::expm1(log_ratio + worst_case_margin); }
};

/// How often an estimate may be wrong.
struct error_rates {
  double gate;  ///< For all rows together.
  double row;   ///< One row's share of that.
};

/// The geometric mean.
double typical_seconds(const row_result& row);

/// For processes that ran side by side, the n-th of the baseline with the n-th of the candidate.
/// The interval misses with probability `alpha.row` at most, whenever the measuring was stopped.
estimate estimate_paired(const row_result& baseline, const row_result& candidate,
                         error_rates alpha);

/// For processes that ran apart. Where they are too few to show the spread between processes, it
/// is taken to be at least `noise`, which also bounds the allowance for drift between the sides.
estimate estimate_unpaired(const row_result& baseline, const row_result& candidate,
                           error_rates alpha, double noise);

}  // namespace clgauge::gate
