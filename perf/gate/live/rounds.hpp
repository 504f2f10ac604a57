#pragma once

#include <array>
#include <optional>
#include <vector>

#include "model/result.hpp"

namespace clgauge::gate {

/// A burst of the baseline and one of the candidate, timed right after each other.
using burst_round = std::array<model::sample, 2>;

/// Each side's time from the middle half of the rounds, ranked by their ratio. Both sides keep the
/// same rounds, so a drift that they shared cancels and a burst that was disturbed drops out.
std::array<model::sample, 2> summarize_rounds(std::vector<burst_round> rounds);

/// Of the logarithm of the ratio that `summarize_rounds` gives; empty for a single round. It
/// depends on how far the rounds scatter, never on which side is ahead, so stopping on it favours
/// neither.
std::optional<double> standard_error(const std::vector<burst_round>& rounds);

}  // namespace clgauge::gate
