#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <shared_mutex>

#include "worker/pause.hpp"
#include "worker/supervisor.hpp"

namespace clgauge::tune {

/// Lets a contest's workers, each driven by a thread, work side by side without disturbing a
/// timing. Steps that are not passed through here, such as compiling, need no turn.
///
/// Where the host's load would show in a time, the other workers are paused for it, even in the
/// middle of a compile. So no core idles while the slowest compile ends. On a device with its own
/// memory and cores they go on compiling, and only take turns at the device.
class device_turns {
 public:
  using step = std::function<void()>;

  explicit device_turns(const worker::tuning_space& space)
      : is_cpu_(space.is_on_cpu), pauses_(space.is_disturbed_by_host) {}

  /// For a step that uses the device, but is not timed.
  void untimed(const step& run) {
    std::shared_lock turn(turn_, std::defer_lock);
    if (!is_cpu_) turn.lock();
    run();
  }

  /// For a first call, which may hang. A CPU shares its cores among such calls, and its driver may
  /// compile during them. Any other device would stall them all, so they take turns.
  void first_call(const step& run) {
    std::unique_lock turn(turn_, std::defer_lock);
    if (!is_cpu_) turn.lock();
    run();
  }

  /// For the timed calls of `worker`.
  void timed(const worker::supervisor& worker, const step& run) {
    const std::unique_lock turn(turn_);
    std::optional<worker::pause_of_others> pause;
    if (pauses_) pause.emplace(worker.process_id());
    run();
  }

  /// For this process's own computing.
  void on_host(const step& run) {
    std::shared_lock turn(turn_, std::defer_lock);
    if (pauses_) turn.lock();
    run();
  }

  /// Whether several first calls may run at once.
  bool overlaps_first_calls() const { return is_cpu_; }

 private:
  bool is_cpu_;
  bool pauses_;
  std::shared_mutex turn_;
};

}  // namespace clgauge::tune
