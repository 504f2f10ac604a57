#include "clgauge/device.hpp"

#include <boost/compute/platform.hpp>
#include <cstdio>
#include <cstdlib>
#include <sstream>

#include "engine/command_watch.hpp"
#include "engine/device_choice.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

void show_warnings(const std::string& build_log) {
  std::string shown;
  std::istringstream lines(build_log);
  for (std::string line; std::getline(lines, line);) {
    // NVIDIA's compiler says this of every kernel.
    if (line.find("so overriding noinline attribute") == std::string::npos) shown += line + "\n";
  }
  // Some drivers fill the log with notes on their progress.
  if (lower_case(shown).find("warning") == std::string::npos) return;
  std::fprintf(stderr, "%s\n", std::string(trim(shown)).c_str());
}

}  // namespace

device::device(compute::device info, bool profiling, std::filesystem::path kernel_dir)
    : info_(std::move(info)), profiling_(profiling), kernel_dir_(std::move(kernel_dir)) {
  // Else a Boost.Compute call that names no queue would pick a device by itself.
  setenv("BOOST_COMPUTE_DEFAULT_DEVICE", info_.name().c_str(), 1);
  setenv("BOOST_COMPUTE_DEFAULT_PLATFORM", info_.platform().name().c_str(), 1);
  command_watch::install(info_.id());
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

const compute::program& device::program(const std::string& source, const std::string& options) {
  compute::program& program = programs_[{options, source}];
  if (program.get() == nullptr) {
    compute::program built = compute::program::create_with_source(source, context());
    built.build(options);
    program = built;
    show_warnings(built.build_log());
  }
  return program;
}

}  // namespace clgauge
