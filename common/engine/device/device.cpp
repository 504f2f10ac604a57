#include "clgauge/device.hpp"

#include <algorithm>
#include <boost/compute/platform.hpp>
#include <cstdlib>

#include "engine/checks/simulator_reports.hpp"
#include "engine/device/command_watch.hpp"
#include "engine/device/device_choice.hpp"
#include "engine/kernels/kernel_info.hpp"
#include "engine/kernels/program_build.hpp"

namespace clgauge {

device::device(compute::device info, bool profiling, std::filesystem::path kernel_dir)
    : info_(std::move(info)), profiling_(profiling), kernel_dir_(std::move(kernel_dir)) {
  // Else a Boost.Compute call that names no queue would pick a device by itself.
  setenv("BOOST_COMPUTE_DEFAULT_DEVICE", info_.name().c_str(), 1);
  setenv("BOOST_COMPUTE_DEFAULT_PLATFORM", info_.platform().name().c_str(), 1);
  command_watch::install(info_.id());
  if (checks_bounds()) simulator_reports::start_watching();
}

bool device::is_cpu() const { return kind_of(info_) == "cpu"; }

bool device::shares_host_memory() const {
  return is_cpu() || info_.get_info<cl_bool>(CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_TRUE;
}

bool device::checks_bounds() const { return info_.name().starts_with("Oclgrind"); }

const compute::context& device::context() {
  if (context_.get() == nullptr) context_ = compute::context(info_);
  return context_;
}

compute::command_queue& device::queue(std::size_t index) {
  compute::command_queue& queue = queues_[index];
  if (queue.get() == nullptr) {
    queue = compute::command_queue(context(), info_, profiling_ ? CL_QUEUE_PROFILING_ENABLE : 0);
  }
  return queue;
}

compute::program device::program(const program_source& source) {
  // A search through thousands of configurations must not keep them all.
  constexpr std::size_t most_kept = 64;
  const auto known =
      std::ranges::find_if(programs_, [&](const auto& each) { return each.first == source; });
  if (known != programs_.end()) {
    programs_.splice(programs_.begin(), programs_, known);
  } else {
    programs_.emplace_front(source, build_program(source, *this));
    note_program(*this, programs_.front().second, source);
    if (programs_.size() > most_kept) programs_.pop_back();
  }
  return programs_.front().second;
}

}  // namespace clgauge
