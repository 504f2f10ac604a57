#include "suite/measure/stopwatch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <optional>

#include "suite/measure/cache_evictor.hpp"
#include "suite/measure/command_log.hpp"
#include "support/text.hpp"

namespace clgauge::perf {
namespace {

/// More than this only fills the driver's queue.
constexpr double max_calls_per_wait = 1024;

/// Fewer would leave the wait's latency in the time.
constexpr double min_calls_per_wait = 8;

constexpr double coarse_tick_seconds = 0.1;

double now(clockid_t clock = CLOCK_MONOTONIC) {
  timespec time{};
  clock_gettime(clock, &time);
  // From the first reading, so that a double keeps every nanosecond.
  static const std::time_t origin = time.tv_sec;
  return static_cast<double>(time.tv_sec - (clock == CLOCK_MONOTONIC ? origin : 0)) +
         static_cast<double>(time.tv_nsec) * 1e-9;
}

void expect_within_wall_time(double device_seconds, double wall_seconds) {
  // Room for clocks that tick coarsely, or at slightly different rates.
  if (device_seconds <= 1.1 * wall_seconds + 1e-3) return;
  throw std::runtime_error(fmt::format(
      "the device's timestamps are impossible: CL_PROFILING_COMMAND_END gives {} for a call of {}",
      format_seconds(device_seconds), format_seconds(wall_seconds)));
}

}  // namespace

stopwatch::stopwatch(runner& runner, const std::string& timer, const std::string& cache)
    : runner_(runner),
      uses_device_clock_(timer == "device"),
      is_batched_(timer == "batch"),
      evict_(cache == "cold" ? cache_evictor(runner.row()) : nullptr) {}

worker::burst stopwatch::time(std::uint64_t max_calls, double max_seconds) {
  const double deadline = now() + max_seconds;
  const bool has_untimed_work = runner_.needs_reset() || evict_ || uses_device_clock_;
  // Between bursts the driver's threads fall asleep, and another process may take the caches.
  if (!evict_ && last_call_seconds_ > 0 && last_call_seconds_ < max_seconds / 4) {
    runner_.reset();
    runner_.call();
    runner_.wait();
  }
  const double cpu_start = now(CLOCK_THREAD_CPUTIME_ID);
  worker::burst burst = has_untimed_work ? time_one_by_one(max_calls, deadline)
                                         : time_back_to_back(max_calls, deadline);
  if (!has_untimed_work) burst.cpu_seconds = now(CLOCK_THREAD_CPUTIME_ID) - cpu_start;
  last_call_seconds_ = burst.seconds / static_cast<double>(burst.calls);
  return burst;
}

worker::burst stopwatch::time_back_to_back(std::uint64_t max_calls, double deadline) const {
  worker::burst burst;
  const double start = now();
  double end = start;
  do {
    std::uint64_t calls = 1;
    if (is_batched_ && last_call_seconds_ > 0) {
      const double fitting = std::min((deadline - end) / last_call_seconds_,
                                      static_cast<double>(max_calls - burst.calls));
      // Calls that are long enough to hide one wait need no company.
      const double least = last_call_seconds_ < 1e-3 ? min_calls_per_wait : 1;
      calls = static_cast<std::uint64_t>(std::clamp(fitting, least, max_calls_per_wait));
    }
    for (std::uint64_t queued = 0; queued < calls; ++queued) runner_.call();
    runner_.wait();
    burst.calls += calls;
    end = now();
  } while (burst.calls < max_calls && end < deadline);
  burst.seconds = end - start;
  return burst;
}

worker::burst stopwatch::time_one_by_one(std::uint64_t max_calls, double deadline) const {
  worker::burst burst;
  do {
    runner_.reset();
    if (evict_) evict_();
    std::optional<command_log> log;
    if (uses_device_clock_) log.emplace();
    const double cpu_start = now(CLOCK_THREAD_CPUTIME_ID);
    const double start = now();
    runner_.call();
    runner_.wait();
    const double wall_seconds = now() - start;
    burst.cpu_seconds += now(CLOCK_THREAD_CPUTIME_ID) - cpu_start;
    const double seconds = log ? log->busy_seconds() : wall_seconds;
    if (log) expect_within_wall_time(seconds, now() - start);
    burst.seconds += seconds;
    ++burst.calls;
    // A coarse clock may miss a few short calls.
  } while (burst.seconds == 0 ? now() < deadline + coarse_tick_seconds
                              : burst.calls < max_calls && now() < deadline);
  if (burst.seconds == 0) {
    throw std::runtime_error(
        "the device's timestamps stand still: CL_PROFILING_COMMAND_END equals "
        "CL_PROFILING_COMMAND_START");
  }
  return burst;
}

}  // namespace clgauge::perf
