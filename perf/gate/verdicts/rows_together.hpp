#pragma once

// What the rows say together, although each is too noisy to say it alone.

#include <optional>

#include "gate/verdicts/judge.hpp"

namespace clgauge::gate {

/// The error rate at which a row is tested for being slower, if the rows that look slower count as
/// evidence for each other. That is k shares of `alpha_per_row`, for the largest k such that k rows
/// are slower at that rate (Benjamini and Hochberg). An unchanged build still fails no more often
/// than the gate's confidence allows, even if its rows all move with the machine.
double pooled_alpha(const both_sides& sides, const estimator& estimate_of, const rules& rules);

/// Says so if a clear majority of the compared rows is inconclusive, and looks slower by more than
/// `per_threshold` times its threshold; or if far more such rows than chance explains are slower by
/// their own intervals.
std::optional<remark> common_slowdown(const judgement& result, double per_threshold);

}  // namespace clgauge::gate
