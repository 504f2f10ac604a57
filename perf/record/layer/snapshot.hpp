#pragma once

#include <functional>
#include <span>

#include "record/layer/reachable_memory.hpp"

namespace clgauge::record::layer {

struct launch_request {
  cl_command_queue queue;
  cl_kernel kernel;
  work_size size;
  std::array<std::uint64_t, 3> offset;
  std::span<const cl_event> wait_list;
};

/// Saves one launch. Construct it just before the launch is enqueued, and call `finish` just after.
/// Both wait for the device, but never without a limit: what they wait for may in turn be waiting
/// for this thread. If the launch cannot be saved, the journal gets the reason.
class snapshot {
 public:
  snapshot(recorder& process, const launch_request& request, kernels::launch launch);
  void finish(cl_event launched);

 private:
  void read_before(const launch_request& request);
  void wait_for_earlier_commands(std::span<const cl_event> wait_list) const;
  void wait_for_launch(cl_event launched) const;
  void save(cl_event launched);
  auto with_schedule(auto use) const { return process_.kernels.with_schedule(entry_.kernel, use); }
  std::uint64_t allowed_store_bytes() const;
  void attempt(const std::function<void()>& step);

  recorder& process_;
  cl_command_queue queue_;
  snapshot_need need_;
  std::int64_t start_ = host_nanoseconds();
  std::unique_lock<std::shared_timed_mutex> others_paused_;
  std::shared_ptr<const program_recipe> recipe_;
  std::vector<memory_range> ranges_;
  std::vector<std::string> before_;
  snapshot_entry entry_;
  store_demand demand_;
  bool may_wait_for_host_ = false;
  bool is_given_up_ = false;
};

}  // namespace clgauge::record::layer
