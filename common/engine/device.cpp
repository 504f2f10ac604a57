#include "clgauge/device.hpp"

#include <algorithm>
#include <boost/compute/platform.hpp>
#include <cstdio>
#include <cstdlib>
#include <sstream>

#include "engine/command_watch.hpp"
#include "engine/device_choice.hpp"
#include "engine/includes.hpp"
#include "engine/kernel_info.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

void show_warnings(const std::string& build_log) {
  std::string shown;
  std::istringstream lines(build_log);
  for (std::string line; std::getline(lines, line);) {
    // These are the registers and spills that NVIDIA's compiler was asked for.
    if (line.starts_with("ptxas") && line.find("warning") == std::string::npos) continue;
    // It says this of every kernel.
    if (line.find("so overriding noinline attribute") == std::string::npos) shown += line + "\n";
  }
  // Some drivers fill the log with notes on their progress.
  if (lower_case(shown).find("warning") == std::string::npos) return;
  std::fprintf(stderr, "%s\n", std::string(trim(shown)).c_str());
}

compute::program build_program(const program_source& source, device& device) {
  const compute::context& context = device.context();
  std::vector<compute::program> parts;
  for (const program_source::unit& unit : source.units) {
    compute::program& part =
        parts.emplace_back(compute::program::create_with_source(unit.text, context));
    const std::string options =
        unit.options + source.tuning_options + options_for_kernel_info(device);
    const auto build = [&](const std::string& all) {
      source.units.size() == 1 ? part.build(all) : part.compile(all);
    };
    const auto log = [&] { return with_source_lines(part.build_log(), unit.text); };
    try {
      // Arguments are checked against the declarations that this keeps.
      build(options + " -cl-kernel-arg-info");
    } catch (const compute::opencl_error& error) {
      // With that option, NVIDIA's compiler makes invalid PTX of a kernel without parameters.
      if (log().find("Parsing error near '}'") == std::string::npos) {
        throw compute::program_build_failure(error.error_code(), log());
      }
      build(options);
    }
    show_warnings(log());
  }
  return parts.size() == 1 ? parts[0] : compute::program::link(parts, context, source.link_options);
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
