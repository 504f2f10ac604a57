#pragma once

#include <algorithm>
#include <cmath>
#include <functional>

#include "gate/data/side.hpp"

namespace clgauge::gate {

/// How far a row's true change may lie from its estimate, in the logarithm, for each of the three
/// things that the gate concludes. Infinite while the samples bound nothing.
struct margins {
  /// For `slower` and `faster`. Any row could raise a false alarm, so it holds for all rows at
  /// once.
  double joint = 0;
  /// For `same`. Only the row that did change can be missed, so it holds for this row alone.
  double own = 0;
  /// For ruling out a doubling, likewise.
  double worst_case = 0;
};

/// A row's change. Times vary by factors, so this is the logarithm of candidate over baseline.
struct estimate {
  double log_ratio = 0;
  double trimmed_log_ratio = 0;  ///< Without the stray processes. `margin.own` lies around this.
  margins margin;
  std::size_t processes = 0;  ///< Of the side that has fewer.
  bool spread_is_assumed = false;
  /// The margins to expect from that many processes a side, at today's spread.
  std::function<margins(std::size_t)> margins_with{};

  /// As a fraction, moved by a margin if one is given.
  double change(double by = 0) const { return std::expm1(log_ratio + by); }

  // The interval of this row alone. It always holds the estimate, so that frequent strays count.
  double own_lower() const {
    return std::expm1(std::min(log_ratio, trimmed_log_ratio - margin.own));
  }
  double own_upper() const {
    return std::expm1(std::max(log_ratio, trimmed_log_ratio + margin.own));
  }
};

/// `alpha` is the chance that the joint margin is too small for this row.
using estimator =
    std::function<estimate(const row_result& baseline, const row_result& candidate, double alpha)>;

/// The confidence of the interval that `paired_estimator` gives with `margins::own`.
inline constexpr double own_confidence = 0.95;

/// For processes that ran side by side, the n-th of the baseline with the n-th of the candidate.
/// The joint margin holds whenever the measuring was stopped. The other two borrow from the noise
/// that the rows of `sides` have now.
estimator paired_estimator(const both_sides& sides);

/// For processes that ran apart. Where they are too few to show the spread between processes, it
/// is taken to be at least `noise`, which also bounds the allowance for drift between the sides.
estimator unpaired_estimator(double noise);

}  // namespace clgauge::gate
