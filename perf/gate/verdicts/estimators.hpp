#pragma once

#include "comparison/estimate.hpp"
#include "comparison/stopping_rule.hpp"
#include "gate/data/side.hpp"

namespace clgauge::gate {

using comparison::bounded_change;
using comparison::estimate;
namespace stopping_rule = comparison::stopping_rule;

/// `alpha` is the chance that `by_mean` or `by_median` misses this row's true change.
using estimator =
    std::function<estimate(const row_result& baseline, const row_result& candidate, double alpha)>;

/// For processes that ran side by side, the n-th of the baseline with the n-th of the candidate.
/// It borrows from the noise that the rows of `sides` have now.
estimator paired_estimator(const both_sides& sides);

/// For processes that ran apart. Where they are too few to show the spread between processes, it
/// is taken to be at least `noise`, which also bounds the allowance for drift between the sides.
estimator unpaired_estimator(double noise);

}  // namespace clgauge::gate
