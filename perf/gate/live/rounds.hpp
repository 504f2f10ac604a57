#pragma once

#include <array>
#include <vector>

#include "model/result.hpp"

namespace clgauge::gate {

/// A burst of the baseline and one of the candidate, timed right after each other.
using burst_round = std::array<model::sample, 2>;

/// Whether the rounds agree so well that more would add nothing. It asks only how far they scatter,
/// never which side is ahead, so stopping on it favours neither.
bool have_converged(const std::vector<burst_round>& rounds);

/// Each side's time from the middle half of the rounds, ranked by their ratio. Both sides keep the
/// same rounds, so a drift that they shared cancels and a burst that was disturbed drops out.
std::array<model::sample, 2> summarize_rounds(std::vector<burst_round> rounds);

}  // namespace clgauge::gate
