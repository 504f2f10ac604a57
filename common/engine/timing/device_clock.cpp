#include "engine/timing/device_clock.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/compute/event.hpp>
#include <vector>

#include "clgauge/opencl_errors.hpp"
#include "engine/device/command_watch.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

using boost::compute::event;

/// When a command started and ended, in nanoseconds.
using interval = std::pair<cl_ulong, cl_ulong>;

std::vector<event> events_of_call() {
  std::vector<event> events;
  for (cl_event each : command_watch::take_events()) events.emplace_back(each, /*retain=*/false);
  return events;
}

bool only_maps_memory(const event& command) {
  constexpr cl_command_type svm_map = 0x120C;
  constexpr cl_command_type svm_unmap = 0x120D;
  const cl_command_type type = command.get_command_type();
  return type == CL_COMMAND_MAP_BUFFER || type == CL_COMMAND_MAP_IMAGE ||
         type == CL_COMMAND_UNMAP_MEM_OBJECT || type == svm_map || type == svm_unmap;
}

void expect_all_work_seen(const std::vector<event>& events) {
  if (const std::string function = command_watch::unseen_function(); !function.empty()) {
    throw std::runtime_error(
        fmt::format("--timer=device cannot see the commands of {}; use --timer=wall", function));
  }
  if (command_watch::command_count() == 0) {
    throw std::runtime_error(
        "--timer=device sees no command of a driver that is linked without an ICD loader; use "
        "--timer=wall");
  }
  if (events.empty()) throw std::runtime_error("the call enqueued no OpenCL command to time");
  if (std::ranges::all_of(events, only_maps_memory)) {
    throw std::runtime_error(
        "the call only maps memory, so the host does its work, which --timer=device cannot see; "
        "set .works_on_host = true");
  }
}

interval interval_of(const event& command) try {
  check_opencl(clWaitForEvents(1, &command.get()));
  const auto start = command.get_profiling_info<cl_ulong>(CL_PROFILING_COMMAND_START);
  const auto end = command.get_profiling_info<cl_ulong>(CL_PROFILING_COMMAND_END);
  if (end >= start) return {start, end};
  throw std::runtime_error(
      fmt::format("the device's timestamps run backwards: CL_PROFILING_COMMAND_END is {} ns "
                  "before CL_PROFILING_COMMAND_START",
                  start - end));
} catch (const boost::compute::opencl_error& error) {
  if (error.error_code() != CL_PROFILING_INFO_NOT_AVAILABLE) throw;
  throw std::runtime_error(
      "a command has no timestamps (CL_PROFILING_INFO_NOT_AVAILABLE); for --timer=device, a queue "
      "of your own needs CL_QUEUE_PROFILING_ENABLE");
}

}  // namespace

device_clock::~device_clock() { events_of_call(); }

void device_clock::start() { command_watch::keep_events(); }

double device_clock::stop(double wall_start, double wall_end) {
  const std::vector<event> events = events_of_call();
  expect_all_work_seen(events);
  std::vector<interval> intervals(events.size());
  std::ranges::transform(events, intervals.begin(), interval_of);
  // Commands of several queues overlap.
  std::ranges::sort(intervals);
  cl_ulong busy = 0;
  cl_ulong last_end = 0;
  for (const auto& [start, end] : intervals) {
    busy += std::max(end, last_end) - std::max(start, last_end);
    last_end = std::max(end, last_end);
  }
  const double seconds = static_cast<double>(busy) * 1e-9;

  // Both comparisons with the host's clock leave room for one that ticks coarsely.
  if (seconds > 1.1 * (wall_end - wall_start) + 1e-3) {
    throw std::runtime_error(
        fmt::format("the device's timestamps are impossible: CL_PROFILING_COMMAND_END gives {} for "
                    "a call of {}",
                    format_seconds(seconds), format_seconds(wall_end - wall_start)));
  }
  if (!first_) first_ = {last_end, wall_start, wall_end};
  const double on_host = wall_start - first_->wall_end;
  const double on_device =
      static_cast<double>(std::max(last_end, first_->device_end) - first_->device_end) * 1e-9;
  if (on_device < on_host / 2 - 0.01) {
    throw std::runtime_error(fmt::format(
        "the device's timestamps do not advance between calls: by {} while the host's clock "
        "advanced by {}",
        format_seconds(on_device), format_seconds(on_host)));
  }
  // `on_host` is only the gap between calls at first, which even a crawling clock covers during a
  // long call. So this takes all the time that can have passed.
  has_advanced_ = has_advanced_ || on_device > (wall_end - first_->wall_start) / 4;
  return seconds;
}

}  // namespace clgauge
