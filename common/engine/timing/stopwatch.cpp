#include "engine/timing/stopwatch.hpp"

#include <algorithm>

#include "engine/device/command_watch.hpp"
#include "engine/timing/cache_evictor.hpp"
#include "support/clock.hpp"

namespace clgauge {

std::string why_not_timed(const row& row, const problem& problem, const std::string& timer,
                          const std::string& cache) {
  const implementation_options& options = row.implementation->options;
  const memory_space* space = options.memory->device_side;
  if (timer == "device" && (space != &opencl_memory || options.works_on_host)) {
    return "--timer=device sees only OpenCL commands, and this row works outside them";
  }
  if (timer == "batch" && (options.one_at_a_time || problem.works_in_place())) {
    return "--timer=batch leaves no room for the untimed step that this row needs between calls";
  }
  if (cache == "cold" && space->is_on_device && space != &opencl_memory) {
    return "--cache=cold would add the time of switching between two runtimes";
  }
  return "";
}

stopwatch::stopwatch(runner& runner, const std::string& timer, const std::string& cache)
    : runner_(runner),
      is_batched_(timer == "batch"),
      evict_(cache == "cold" ? cache_evictor(runner.row()) : nullptr) {
  if (timer == "device") device_clock_.emplace();
  // The size of a batch follows from the time of a call.
  if (is_batched_) last_call_seconds_ = runner_.time_call();
}

model::sample stopwatch::time(const burst_limits& limits) {
  model::sample burst = has_untimed_steps() ? time_one_by_one(limits) : time_back_to_back(limits);
  last_call_seconds_ = burst.seconds_per_call();
  return burst;
}

void stopwatch::wake_if_shorter_than(double seconds) {
  if (evict_ || last_call_seconds_ == 0 || last_call_seconds_ >= seconds) return;
  runner_.reset();
  runner_.time_call();
}

std::uint64_t stopwatch::batch_size(double seconds_left) const {
  // Above 1 ms a call, the wait's latency is negligible, so a batch may be a single call.
  const double least = last_call_seconds_ < 1e-3 ? 8 : 1;
  constexpr double most = 1024;  // More would only fill the driver's queue.
  return static_cast<std::uint64_t>(std::clamp(seconds_left / last_call_seconds_, least, most));
}

model::sample stopwatch::time_back_to_back(const burst_limits& limits) {
  const double seconds = std::min(limits.timed_seconds, limits.elapsed_seconds);
  model::sample burst;
  const std::uint64_t commands = command_watch::command_count();
  const double cpu_start = thread_cpu_seconds();
  const double start = wall_seconds();
  do {
    const std::uint64_t calls =
        is_batched_ ? std::min(batch_size(seconds - burst.seconds), limits.calls - burst.calls) : 1;
    for (std::uint64_t queued = 0; queued < calls; ++queued) runner_.call();
    runner_.wait();
    burst.calls += calls;
    burst.seconds = wall_seconds() - start;
  } while (burst.calls < limits.calls && burst.seconds < seconds);
  burst.cpu_seconds = thread_cpu_seconds() - cpu_start;
  calls_have_enqueued_ &= command_watch::command_count() - commands >= burst.calls;
  return burst;
}

model::sample stopwatch::time_one_by_one(const burst_limits& limits) {
  constexpr double coarsest_tick_seconds = 0.1;
  const double burst_start = wall_seconds();
  model::sample burst;
  if (on_timing_change) on_timing_change(false);
  for (;;) {
    runner_.reset();
    if (evict_) evict_();
    if (device_clock_) device_clock_->start();
    const std::uint64_t commands = command_watch::command_count();
    if (on_timing_change) on_timing_change(true);
    const double cpu_start = thread_cpu_seconds();
    const double start = wall_seconds();
    runner_.call();
    runner_.wait();
    const double end = wall_seconds();
    burst.cpu_seconds += thread_cpu_seconds() - cpu_start;
    if (on_timing_change) on_timing_change(false);
    burst.seconds += device_clock_ ? device_clock_->stop(start, end) : end - start;
    ++burst.calls;
    calls_have_enqueued_ &= command_watch::command_count() > commands;

    const double elapsed = wall_seconds() - burst_start;
    if (burst.seconds == 0 && elapsed > coarsest_tick_seconds) {
      throw std::runtime_error(
          "the device's timestamps stand still: CL_PROFILING_COMMAND_END equals "
          "CL_PROFILING_COMMAND_START");
    }
    // A coarse clock may miss a few short calls.
    if (burst.seconds == 0 || (device_clock_ && !device_clock_->has_advanced())) continue;
    if (burst.calls >= limits.calls || burst.seconds >= limits.timed_seconds ||
        elapsed >= limits.elapsed_seconds) {
      break;
    }
  }
  if (on_timing_change) on_timing_change(true);
  return burst;
}

}  // namespace clgauge
