#pragma once

#include <cmath>
#include <functional>
#include <vector>

#include "gate/evidence/side.hpp"

namespace clgauge::gate {

/// A row's change with its confidence interval. Times vary by factors, so the interval is symmetric
/// in the logarithm of candidate over baseline.
struct estimate {
  double log_ratio = 0;
  double half_width = 0;  ///< Infinite if the evidence bounds nothing yet.
  bool spread_is_assumed = false;
  /// The half-width to expect from that many processes a side, at today's spread.
  std::function<double(std::size_t)> half_width_with;

  bool is_bounded() const { return std::isfinite(upper()); }
  double change() const { return std::expm1(log_ratio); }
  double lower() const { return std::expm1(log_ratio - half_width); }
  double upper() const { return std::expm1(log_ratio + half_width); }
};

using times = std::vector<process_time>;

/// The geometric mean.
double typical_seconds(const times& processes);

/// For processes that ran side by side, the n-th of the baseline with the n-th of the candidate.
/// The interval misses with probability `alpha` at most, whenever the measuring was stopped.
estimate estimate_paired(const times& baseline, const times& candidate, double alpha);

/// For processes that ran apart. Where they are too few to show the spread between processes, it
/// is taken to be at least `noise`, which also bounds the allowance for drift between the sides.
estimate estimate_unpaired(const times& baseline, const times& candidate, double alpha,
                           double noise);

}  // namespace clgauge::gate
