#pragma once

// Subjects take turns in short bursts, so that whatever the machine does meanwhile hits them all.

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "comparison/paired_estimate.hpp"
#include "worker/supervisor.hpp"

namespace clgauge::comparison {

/// One burst of the row that `worker` has open.
model::sample time_burst(worker::supervisor& worker, bool poisons = false);

/// A burst of each of several subjects, by their numbers, timed right after each other.
using round = std::map<std::size_t, model::sample>;

struct subject_failure {
  std::size_t subject;
  model::row_error cause;
};

/// Runs a step of `subject`, and throws its model::row_error as a subject_failure.
void step_of(std::size_t subject, const std::function<void()>& step);

/// Times a subject's burst in the round of that index, or gives nothing if it sits that round out.
using burst_timer =
    std::function<std::optional<model::sample>(std::size_t subject, std::size_t round_index)>;

/// Runs rounds until `are_enough`, but at least one. Throws subject_failure.
std::vector<round> alternate(std::vector<std::size_t> subjects, const burst_timer& burst_of,
                             const std::function<bool(const std::vector<round>&)>& are_enough);

/// The bursts of two subjects in one round.
using burst_round = std::array<model::sample, 2>;

/// Of the rounds in which both subjects took part.
std::vector<burst_round> pair_up(const std::vector<round>& rounds, std::size_t first,
                                 std::size_t second);

/// What one set of processes measured of two subjects.
struct pair_summary : paired_sample {
  std::array<model::sample, 2> samples;
};

/// Leaves out the rounds that the machine disturbed. Both sides keep the same rounds, so a drift
/// that they shared cancels, and neither is favoured.
pair_summary summarize_rounds(const std::vector<burst_round>& rounds);

/// When the rounds of two subjects may end.
struct round_limits {
  double threshold;    ///< The slowdown that matters, which says how precise is precise enough.
  double max_seconds;  ///< What the time limit leaves for them.
  double set_up_seconds = 0;
};

/// For rounds that have taken `seconds`. They end early only if the sides agree, since a difference
/// may be one side's passing phase.
bool rounds_are_enough(const std::vector<burst_round>& rounds, double seconds,
                       const round_limits& limits);

}  // namespace clgauge::comparison
