#pragma once

#include <array>
#include <optional>
#include <vector>

#include "model/result.hpp"

namespace clgauge::gate {

// A burst must be shorter than the swings of a shared machine, so that both sides meet the same.
inline constexpr double burst_seconds = 0.002;
inline constexpr std::uint64_t max_burst_calls = 1'000'000;

/// A burst of the baseline and one of the candidate, timed right after each other.
using burst_round = std::array<model::sample, 2>;

/// What one pair of processes measured for a row.
struct pair_summary {
  std::array<model::sample, 2> samples;
  double log_ratio = 0;
  std::optional<double> error;  ///< The standard error of that; empty for a single round.
};

/// Leaves out the rounds that the machine disturbed. Both sides keep the same rounds, so a drift
/// that they shared cancels, and neither is favoured.
pair_summary summarize_rounds(const std::vector<burst_round>& rounds);

/// Whether rounds that have taken `seconds` show precisely that the sides agree. A difference is no
/// reason to stop early, since it may be one side's passing phase.
bool show_no_difference(const std::vector<burst_round>& rounds, double seconds, double threshold);

}  // namespace clgauge::gate
