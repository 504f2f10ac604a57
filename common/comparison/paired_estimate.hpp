#pragma once

#include <optional>
#include <vector>

#include "comparison/estimate.hpp"

namespace clgauge::comparison {

/// What one set of processes says of two subjects that took turns in it.
struct paired_sample {
  double log_ratio = 0;           ///< Of the second one's time over the first one's.
  std::optional<double> error{};  ///< The standard error of that; empty after a single round.
};

using paired_samples = std::vector<paired_sample>;

/// The variance of a typical row's samples, and the degrees of freedom that it counts for.
struct typical_noise {
  double variance = 0;
  std::size_t weight = 0;
};

typical_noise noise_of(const std::vector<paired_samples>& rows);

/// `alpha` is the chance that `by_mean` or `by_median` misses the true change. Those hold whenever
/// the measuring was stopped. The other intervals borrow from the `typical` noise.
estimate estimate_paired(const paired_samples& samples, double alpha, typical_noise typical = {});

}  // namespace clgauge::comparison
