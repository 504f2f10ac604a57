#include "engine/checks/skipped_checks.hpp"

#include <fmt/ranges.h>

#include <boost/compute/platform.hpp>
#include <fstream>

#include "clgauge/kernel.hpp"
#include "clgauge/opencl_errors.hpp"
#include "engine/checks/guards.hpp"
#include "engine/checks/simulator_reports.hpp"
#include "engine/device/command_watch.hpp"
#include "overrun.cl.hpp"
#include "support/cache.hpp"

namespace clgauge {
namespace {

/// Intel's GPUs before Xe-HPC drop what a kernel reads or writes behind a sub-buffer.
bool guards_show_an_overrun(device& device) {
  constexpr cl_uint size = 1024;
  constexpr std::size_t bytes = size * sizeof(cl_uint);
  const std::unique_ptr<block> memory = opencl_memory.allocate(device, bytes);
  memory->write(block::guard_bytes, std::vector<std::byte>(bytes));
  write_guards(*memory, bytes, type_of<cl_uint>(), guard_values::nan, true);
  kernel(device, {.units = {{std::string(overrun_cl.text), ""}}}, "overrun")
      .arguments(memory->buffer, size)
      .over({1}, {1})();
  cl_uint last = 0;
  memory->read(block::guard_bytes + bytes - sizeof last,
               std::as_writable_bytes(std::span(&last, 1)));
  if (last != 1) throw std::runtime_error("the kernel did not run");
  return check_guards(*memory, bytes, type_of<cl_uint>()).has_value();
}

std::string why_guards_are_blind(device& device) try {
  // Only a good answer is remembered, as an empty file, since it is the usual one.
  const compute::device& info = device.info();
  const std::filesystem::path note =
      cache_folder() / "guards-work" /
      stable_hash({info.platform().name(), info.name(), info.driver_version()});
  std::error_code ignored;
  if (!cache_folder().empty() && std::filesystem::exists(note, ignored)) return "";
  if (!guards_show_an_overrun(device)) {
    return "accesses outside an array, since this device hides them from the guard zones";
  }
  if (cache_folder().empty()) return "";
  std::filesystem::create_directories(note.parent_path(), ignored);
  const std::ofstream created(note);
  return "";
} catch (const std::exception& error) {
  return "whether the guard zones work on this device: " + clgauge::describe(error);
}

bool sees_commands(device& device) {
  const std::uint64_t before = command_watch::command_count();
  check_opencl(clEnqueueMarkerWithWaitList(device.queue(), 0, nullptr, nullptr));
  opencl_memory.wait(device.queue());
  return command_watch::command_count() > before;
}

}  // namespace

std::string skipped_checks(device& device) {
  std::vector<std::string> skipped;
  // Oclgrind reports such accesses by itself.
  if (!device.checks_bounds()) skipped.push_back(why_guards_are_blind(device));
  if (simulator_reports::are_out_of_reach()) {
    skipped.emplace_back("Oclgrind's reports, since its log is no file that can be read back");
  }
  if (!sees_commands(device)) {
    skipped.emplace_back(
        "work left on other queues, calls that enqueue nothing, and what kernels use, since this "
        "driver is not reached through an ICD loader's table");
  }
  std::erase(skipped, "");
  return fmt::format("{}", fmt::join(skipped, "; "));
}

}  // namespace clgauge
