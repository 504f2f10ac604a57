#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "engine/checks/runner.hpp"
#include "engine/timing/device_clock.hpp"
#include "model/result.hpp"

namespace clgauge {

/// The values of --timer. The first is the default.
inline const std::vector<std::string> timer_names{model::default_timer, "device", "batch"};

/// Whether `timer` needs queues that record timestamps.
inline bool needs_profiling(const std::string& timer) { return timer == "device"; }

/// Why `timer` or the `cache` mode would give `row` a false time, or "".
std::string why_not_timed(const row& row, const problem& problem, const std::string& timer,
                          const std::string& cache);

/// A burst of calls ends at the first of these that it reaches. It has at least one call.
struct burst_limits {
  std::uint64_t calls = std::numeric_limits<std::uint64_t>::max();
  double timed_seconds = std::numeric_limits<double>::infinity();
  double elapsed_seconds = std::numeric_limits<double>::infinity();  ///< Untimed steps included.
};

/// Times calls of the row that a runner has open.
class stopwatch {
 public:
  /// `timer` and `cache` are the values of their flags.
  stopwatch(runner& runner, const std::string& timer, const std::string& cache);

  model::sample time(const burst_limits& limits);

  /// For a burst that follows a pause, in which the driver's threads fall asleep and another
  /// process may take the caches: one untimed call, if calls take less than `seconds`.
  void wake_if_shorter_than(double seconds);

  /// Whether there are untimed steps between the calls.
  bool has_untimed_steps() const { return runner_.needs_reset() || evict_ || device_clock_; }

  /// Whether the timed calls so far have enqueued an OpenCL command each.
  bool calls_have_enqueued() const { return calls_have_enqueued_; }

  /// If set, gets false before each untimed step, and true after it.
  std::function<void(bool is_timing)> on_timing_change;

 private:
  model::sample time_back_to_back(const burst_limits& limits);
  model::sample time_one_by_one(const burst_limits& limits);
  std::uint64_t batch_size(double seconds_left) const;

  runner& runner_;
  bool is_batched_;
  std::optional<device_clock> device_clock_;
  std::function<void()> evict_;
  double last_call_seconds_ = 0;
  bool calls_have_enqueued_ = true;
};

}  // namespace clgauge
