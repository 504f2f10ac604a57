#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <unordered_map>
#include <vector>

#include "record/layer/driver.hpp"
#include "record/layer/journal_writer.hpp"

namespace clgauge::record::layer {

/// Keeps each command's event until it has completed, and then writes its times to the journal.
///
/// It starts no thread and sets no callback: the program's own calls collect the times. No lock
/// that an enqueue waits for is held while the driver is called, since the driver may call the
/// program back, and the program may then enqueue.
class timeline {
 public:
  explicit timeline(journal_writer& journal) : journal_(journal) {}

  void add_queue(cl_command_queue queue);

  /// To be read just before a command is enqueued, and given to `add_command`.
  std::int64_t enqueue_time() const { return unaligned_clocks_ > 0 ? host_nanoseconds() : 0; }

  /// Takes over one reference to `event`. `command` needs no times and no queue.
  void add_command(cl_command_queue queue, cl_event event, const command_entry& command,
                   std::int64_t enqueued_at);

  /// Writes the commands that have completed. In each queue it stops at the first that has not,
  /// unless `looks_at_all`. It waits for nothing.
  void collect(bool looks_at_all = false);

  /// For the end of the process, when the driver may have begun its own clean-up. It releases no
  /// event, since the last reference to one can take a queue and a context with it.
  void collect_last();

  /// How many commands have not been collected.
  std::size_t pending_count() const { return pending_count_; }

  /// The part of the collected kernel time that `kernel` has taken.
  double share_of(std::uint64_t kernel);

 private:
  struct queue_state {
    std::uint32_t number;
    cl_device_id device;
  };
  struct pending_command {
    command_entry entry;
    cl_event event;
    cl_device_id device;
    std::int64_t enqueued_at;
  };
  struct backlog {
    std::deque<pending_command> commands;
    std::size_t size_after_full_scan = 0;
  };

  void collect_alone();
  void collect_from(backlog& queue, bool looks_at_all);
  bool retire(pending_command& command);
  std::int64_t clock_offset(const pending_command& command);

  journal_writer& journal_;
  std::atomic<std::size_t> pending_count_ = 0;
  std::atomic<int> unaligned_clocks_ = 0;
  std::atomic<bool> is_collection_due_ = false;
  std::atomic<bool> is_full_scan_due_ = false;
  std::atomic<bool> is_collecting_ = false;
  std::atomic<bool> is_process_ending_ = false;

  std::mutex mutex_;  ///< For the members down to the next comment.
  std::unordered_map<cl_command_queue, queue_state> queues_;
  std::uint32_t queue_count_ = 0;
  std::set<cl_device_id> devices_;
  std::vector<pending_command> incoming_;
  std::vector<double> kernel_nanoseconds_;

  // Only for the thread that has set `is_collecting_`.
  std::vector<pending_command> taken_;
  std::map<std::uint32_t, backlog> backlogs_;
  std::map<cl_device_id, std::int64_t> clock_offsets_;
  std::vector<command_entry> completed_;
  bool has_noted_failure_ = false;
};

cl_device_id device_of(cl_command_queue queue);

}  // namespace clgauge::record::layer
