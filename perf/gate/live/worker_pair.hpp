#pragma once

#include <array>
#include <functional>
#include <random>

#include "gate/data/side.hpp"
#include "gate/live/live_options.hpp"
#include "worker/supervisor.hpp"

namespace clgauge::gate {

/// A row as each side has it. A side that takes no part is null.
using row_pair = std::array<row_result*, 2>;

/// A worker of each side, alive at the same time. Whatever both do, they do in random order, so
/// that going first favours neither. Members may throw `worker::interrupted`.
class worker_pair {
 public:
  /// Throws usage_error if a side cannot start.
  explicit worker_pair(const live_options& options);

  const worker::hello& hello(std::size_t index) const { return suites_.at(index).hello(); }

  /// Times alternating bursts of a row, verifies it, and adds a sample to each side. If a side
  /// fails or leaves the row out, that becomes its status and neither gets a sample. Returns
  /// whether they did get one.
  bool measure(const row_pair& rows);

  /// The next measurement gets fresh workers.
  void stop();

 private:
  bool on_each(const row_pair& rows, const std::function<void(std::size_t index)>& step);

  std::array<worker::supervisor, 2> suites_;
  std::mt19937 coin_{std::random_device{}()};
};

}  // namespace clgauge::gate
