#include "tune/run/device_turns.hpp"

#include <mutex>
#include <optional>

#include "worker/pause.hpp"

namespace clgauge::tune {

void device_turns::untimed(const step& run) {
  std::shared_lock turn(turn_, std::defer_lock);
  if (!is_cpu_) turn.lock();
  run();
}

void device_turns::first_call(const step& run) {
  std::unique_lock turn(turn_, std::defer_lock);
  if (!is_cpu_) turn.lock();
  run();
}

void device_turns::timed(const worker::supervisor& worker, const step& run) {
  const std::unique_lock turn(turn_);
  std::optional<worker::pause_of_others> pause;
  if (pauses_) pause.emplace(worker.process_id());
  run();
}

void device_turns::on_host(const step& run) {
  std::shared_lock turn(turn_, std::defer_lock);
  if (pauses_) turn.lock();
  run();
}

}  // namespace clgauge::tune
