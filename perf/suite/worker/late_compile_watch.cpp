#include "suite/worker/late_compile_watch.hpp"

#include <chrono>
#include <condition_variable>
#include <mutex>

#include "engine/device/command_watch.hpp"
#include "support/clock.hpp"
#include "worker/serve.hpp"

namespace clgauge::perf {

late_compile_watch::late_compile_watch(double max_seconds) {
  command_watch::keep_events();
  watcher_ = std::jthread([end = wall_seconds() + max_seconds](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any sleep;
    const std::chrono::duration<double> interval(worker::seconds_between_progress / 2);
    while (!sleep.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); })) {
      if (wall_seconds() < end && command_watch::awaits_start()) worker::report_progress();
    }
  });
}

late_compile_watch::~late_compile_watch() {
  watcher_.request_stop();
  watcher_.join();
  for (cl_event event : command_watch::take_events()) clReleaseEvent(event);
}

}  // namespace clgauge::perf
