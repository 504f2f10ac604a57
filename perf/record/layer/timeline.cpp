#include "record/layer/timeline.hpp"

#include <algorithm>
#include <numeric>

namespace clgauge::record::layer {
namespace {

/// Collecting in batches keeps the cost of a launch low, and the number of live events too.
constexpr std::size_t commands_per_collection = 64;

bool read_timestamp(cl_event event, cl_profiling_info which, std::int64_t& time) {
  return driver.clGetEventProfilingInfo(event, which, sizeof time, &time, nullptr) == CL_SUCCESS;
}

bool has_ended(cl_event event) {
  cl_int status = CL_COMPLETE;
  driver.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  return status <= CL_COMPLETE;
}

}  // namespace

cl_device_id device_of(cl_command_queue queue) {
  return info<cl_device_id>(driver.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
}

void timeline::add_queue(cl_command_queue queue) {
  cl_device_id device = device_of(queue);
  const device_identity entry = identity_of(device, driver.clGetDeviceInfo);
  const std::scoped_lock lock(mutex_);
  journal_.append(entry_kind::queue, entry);
  queues_[queue] = {queue_count_++, device};
  if (devices_.insert(device).second) ++unaligned_clocks_;
}

void timeline::add_command(cl_command_queue queue, cl_event event, const command_entry& command,
                           std::int64_t enqueued_at) {
  std::unique_lock lock(mutex_);
  auto found = queues_.find(queue);
  if (found == queues_.end()) {  // An extension made it, or this process's parent did.
    lock.unlock();
    add_queue(queue);
    lock.lock();
    found = queues_.find(queue);
  }
  incoming_.push_back({command, event, found->second.device, enqueued_at});
  incoming_.back().entry.queue = found->second.number;
  ++pending_count_;
  const bool is_due = incoming_.size() >= commands_per_collection;
  lock.unlock();
  if (is_due) collect();
}

void timeline::collect(bool looks_at_all) {
  if (pending_count_ == 0) return;
  if (looks_at_all) is_full_scan_due_ = true;
  // If another thread is collecting, it sees this request and makes one more pass.
  is_collection_due_ = true;
  while (is_collection_due_ && !is_collecting_.exchange(true)) {
    is_collection_due_ = false;
    collect_alone();
    is_collecting_ = false;
  }
}

void timeline::collect_last() {
  is_process_ending_ = true;
  collect(true);
}

void timeline::collect_alone() {
  const bool looks_at_all = is_full_scan_due_.exchange(false);
  std::unique_lock lock(mutex_);
  std::swap(taken_, incoming_);
  lock.unlock();
  for (const pending_command& command : taken_) {
    backlogs_[command.entry.queue].commands.push_back(command);
  }
  taken_.clear();
  for (auto& [number, queue] : backlogs_) collect_from(queue, looks_at_all);
  // The backlog of the only queue stays, to spare most programs an allocation for each wait.
  if (backlogs_.size() > 1) {
    std::erase_if(backlogs_, [](const auto& queue) { return queue.second.commands.empty(); });
  }
  if (completed_.empty()) return;
  journal_.append(completed_);
  lock.lock();
  for (const command_entry& command : completed_) {
    if (!command.is_launch()) continue;
    const std::uint64_t kernel = command.kernel_or_bytes;
    if (kernel >= kernel_nanoseconds_.size()) kernel_nanoseconds_.resize(kernel + 1);
    kernel_nanoseconds_[kernel] += static_cast<double>(command.end - command.start);
  }
  completed_.clear();
}

void timeline::collect_from(backlog& queue, bool looks_at_all) {
  auto& commands = queue.commands;
  while (!commands.empty() && retire(commands.front())) commands.pop_front();
  // In an out-of-order queue, any number of commands may complete behind one that waits. Looking
  // for them only when the backlog has doubled keeps the cost for each command constant.
  constexpr std::size_t least_backlog = 1 << 16;
  queue.size_after_full_scan = std::min(queue.size_after_full_scan, commands.size());
  if (!looks_at_all && commands.size() < std::max(2 * queue.size_after_full_scan, least_backlog)) {
    return;
  }
  std::erase_if(commands, [this](pending_command& command) { return retire(command); });
  queue.size_after_full_scan = commands.size();
}

/// Returns false if the command has not ended yet.
bool timeline::retire(pending_command& command) {
  command_entry& entry = command.entry;
  // Only a completed command has timestamps, so most commands need no question about their status.
  const auto read_times = [&] {
    return read_timestamp(command.event, CL_PROFILING_COMMAND_END, entry.end) &&
           read_timestamp(command.event, CL_PROFILING_COMMAND_START, entry.start);
  };
  bool has_times = read_times();
  if (!has_times) {
    if (!has_ended(command.event)) return false;
    has_times = read_times();
  }
  if (has_times) {
    if (entry.type == 0) {
      driver.clGetEventInfo(command.event, CL_EVENT_COMMAND_TYPE, sizeof entry.type, &entry.type,
                            nullptr);
    }
    const std::int64_t offset = clock_offset(command);
    entry.end = std::max(entry.start, entry.end) + offset;
    entry.start += offset;
    completed_.push_back(entry);
  } else if (!std::exchange(has_noted_failure_, true)) {
    journal_.append(entry_kind::note,
                    "Commands that failed, or for which the driver gave no times, are left out.");
  }
  if (!is_process_ending_) driver.clReleaseEvent(command.event);
  --pending_count_;
  return true;
}

/// What turns the device's timestamps into the host's time. The device's first command shows it.
std::int64_t timeline::clock_offset(const pending_command& command) {
  const auto [entry, is_new] = clock_offsets_.try_emplace(command.device);
  if (is_new) {
    std::int64_t queued = command.entry.start;
    read_timestamp(command.event, CL_PROFILING_COMMAND_QUEUED, queued);
    entry->second = (command.enqueued_at != 0 ? command.enqueued_at : host_nanoseconds()) - queued;
    --unaligned_clocks_;
  }
  return entry->second;
}

double timeline::share_of(std::uint64_t kernel) {
  const std::scoped_lock lock(mutex_);
  const double all = std::reduce(kernel_nanoseconds_.begin(), kernel_nanoseconds_.end());
  return all > 0 && kernel < kernel_nanoseconds_.size() ? kernel_nanoseconds_[kernel] / all : 1;
}

}  // namespace clgauge::record::layer
