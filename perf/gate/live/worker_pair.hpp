#pragma once

#include <array>
#include <random>

#include "comparison/rounds.hpp"
#include "gate/data/side.hpp"
#include "gate/live/live_options.hpp"
#include "worker/supervisor.hpp"

namespace clgauge::gate {

/// A row as each side has it. A side that takes no part is null.
using row_pair = std::array<row_result*, 2>;

using comparison::burst_round;
using comparison::round_limits;

/// A worker of each side, alive at the same time. Members may throw `worker::interrupted`
/// and `comparison::environment_error`.
class worker_pair {
 public:
  /// Throws usage_error if a side cannot start.
  explicit worker_pair(const live_options& options);

  const worker::hello& hello(std::size_t index) const { return suites_.at(index).hello(); }

  /// Times alternating bursts of a row, verifies it, and adds a sample to each side. If a side
  /// fails or leaves the row out, that becomes its status and neither gets a sample. Returns
  /// whether they did get one.
  bool measure(const row_pair& rows, const round_limits& limits);

  /// Adds the checks that each suite has to skip to its side's context.
  void note_skipped_checks(both_sides& sides);

  /// The next measurement gets fresh workers.
  void stop();

 private:
  /// Empty after a failure, as is the next.
  std::vector<burst_round> run_side_by_side(const row_pair& rows, round_limits limits);
  std::vector<burst_round> run_in_turn(const row_pair& rows, const round_limits& limits);

  /// The sides that take part, in a random order.
  std::vector<std::size_t> shuffled_sides(const row_pair& rows);

  std::array<worker::supervisor, 2> suites_;
  std::mt19937 coin_{std::random_device{}()};
};

}  // namespace clgauge::gate
