#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "gate/evidence/paired_bursts.hpp"
#include "worker/client.hpp"

namespace clgauge::gate {

inline constexpr std::size_t baseline_index = 0;
inline constexpr std::size_t candidate_index = 1;
inline constexpr std::array<const char*, 2> side_names{"baseline", "candidate"};

/// One side could not start, gave a wrong result, crashed or hung.
struct side_failure : std::runtime_error {
  side_failure(std::size_t failed_index, const std::string& cause)
      : std::runtime_error(cause), index(failed_index) {}
  std::size_t index;
};

/// A process of each side, alive at the same time and started when first needed. Whatever both do,
/// they do in random order, so that going first favours neither. Members throw `side_failure`,
/// after which the pair must be restarted, and `worker::interrupted`.
class live_pair {
 public:
  live_pair(std::array<std::vector<std::string>, 2> commands, double timeout_seconds);

  std::array<worker::greeting, 2> greetings();

  /// Times alternating bursts of a row and verifies both sides' results.
  std::array<process_time, 2> measure(const std::string& row_name);

  /// For a row that has nothing to be compared with, but must still be right.
  process_time measure_alone(std::size_t index, const std::string& row_name);

  /// The next use gets fresh processes.
  void restart();

 private:
  using step = std::function<void(worker::client&, std::size_t index)>;
  void on_side(std::size_t index, const step& action);
  void on_both(const step& action);

  std::array<std::vector<std::string>, 2> commands_;
  double timeout_seconds_;
  std::array<std::unique_ptr<worker::client>, 2> workers_;
  std::array<std::optional<worker::greeting>, 2> first_greetings_;
  std::mt19937 coin_{std::random_device{}()};
};

}  // namespace clgauge::gate
