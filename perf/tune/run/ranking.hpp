#pragma once

// The paired estimate, applied to each pair of several configurations.

#include <vector>

#include "comparison/rounds.hpp"
#include "tune/run/contest.hpp"

namespace clgauge::tune {

/// The rounds of one process. Its first round has all of its trials.
using process_rounds = std::vector<comparison::round>;

/// `trials` from the fastest to the slowest. All must have run in the first process.
std::vector<std::size_t> by_speed(const std::vector<process_rounds>& processes,
                                  std::vector<std::size_t> trials);

/// The winner among `trials`, and how much slower each other one is. The winner is the fastest that
/// is shown to be faster than `start`, or else `start`.
ranking rank(const std::vector<process_rounds>& processes, const std::vector<std::size_t>& trials,
             std::optional<std::size_t> start);

/// Whether the finals did not show `other` to be slower than the winner.
bool ties(const rival& other);

/// Whether no rival can be faster than the winner by enough to matter.
bool is_settled(const ranking& ranking);

}  // namespace clgauge::tune
