#include "engine/kernels/kernel_info.hpp"

#include <CL/cl_ext.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>

#include "engine/kernels/source_units.hpp"
#include "support/cache.hpp"
#include "support/files.hpp"

namespace clgauge {
namespace {

struct own_program {
  compute::program program;  ///< Retained, so that no other program can get its address.
  program_source source;
  std::optional<std::string> verbose_log{};

  /// Empty if the driver may read further sources.
  std::string hash() const {
    if (source.has_open_includes) return "";
    std::vector<std::string> parts{source.tuning_options, source.link_options};
    for (const auto& [text, options, copies] : source.units) {
      // A text that was given to `device::program` as it is brings no copies of its headers.
      if ((!copies && refers_to_files(text)) || includes_a_file(options)) return "";
      parts.insert(parts.end(), {text, options});
    }
    return stable_hash(parts);
  }
};

struct own_programs {
  explicit own_programs(const device& /*device*/) {}
  std::map<cl_program, own_program> by_handle;
};

own_program* own_program_of(device& device, const compute::kernel& kernel) {
  auto& programs = device.shared<own_programs>().by_handle;
  const auto found = programs.find(kernel.get_info<cl_program>(CL_KERNEL_PROGRAM));
  return found == programs.end() ? nullptr : &found->second;
}

// NVIDIA's driver gives registers and spills only in the build log, and only if it has really
// compiled the program: one from its cache has an empty log. So the logs have a cache here.

constexpr std::string_view entry_heading = "Compiling entry function '";

/// Empty if the user has no cache folder, or if the driver reads some of the program's sources.
std::filesystem::path saved_log_path(const device& device, const own_program& built) {
  if (cache_folder().empty() || built.hash().empty()) return {};
  return cache_folder() / "build-logs" /
         stable_hash({device.info().name(), device.info().driver_version(), built.hash()});
}

std::string log_of_uncached_build(device& device, program_source source) {
  // A macro would not do, since the driver may also look the compiled PTX up in its cache.
  source.units.front().text +=
      fmt::format("\n__kernel void clgauge_uncached_{}(void) {{}}\n", std::random_device()());
  return device.program(source).build_log();
}

std::string find_verbose_log(device& device, const own_program& built) {
  constexpr std::size_t max_log_bytes = 16 << 20;
  const std::filesystem::path saved = saved_log_path(device, built);
  std::string log = built.program.build_log();
  try {
    if (log.find(entry_heading) == std::string::npos) {
      if (std::filesystem::exists(saved)) return read_text_file(saved, max_log_bytes);
      if (built.source.units.size() > 1) return "";  // It was linked from several units.
      log = log_of_uncached_build(device, built.source);
    }
    if (saved.empty()) return log;
    std::filesystem::create_directories(saved.parent_path());
    output_file(saved).write(log);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // A row is no less right without these figures, or without a cache for them.
  }
  return log;
}

/// 12 for " registers" in "Used 12 registers".
std::optional<std::uint64_t> number_before(std::string_view words, std::string_view text) {
  const std::size_t end = text.find(words);
  if (end == std::string_view::npos) return std::nullopt;
  const std::size_t start = text.substr(0, end).find_last_not_of("0123456789") + 1;
  if (start == end) return std::nullopt;
  return std::stoull(std::string(text.substr(start, end - start)));
}

/// From the kernel's own part of the log:
///
///   ptxas info    : Compiling entry function 'blur' for 'sm_90'
///   ptxas info    : Function properties for blur
///   ptxas         .     8 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads
///   ptxas info    : Used 32 registers, used 1 barriers
void read_verbose_log(std::string_view log, model::kernel_info& info) {
  const std::size_t start = log.find(fmt::format("{}{}'", entry_heading, info.name));
  if (start == std::string_view::npos) return;
  const std::string_view part = log.substr(start, log.find(entry_heading, start + 1) - start);
  info.registers = number_before(" registers", part);
  info.spilled_bytes = number_before(" bytes spill stores", part);
}

std::optional<std::uint64_t> spills_on_intel(const device& device, const compute::kernel& kernel) {
  if (!device.info().supports_extension("cl_intel_required_subgroup_size")) return std::nullopt;
  cl_ulong bytes = 0;
  const cl_int status =
      clGetKernelWorkGroupInfo(kernel.get(), device.info().id(), CL_KERNEL_SPILL_MEM_SIZE_INTEL,
                               sizeof bytes, &bytes, nullptr);
  return status == CL_SUCCESS ? std::optional(bytes) : std::nullopt;
}

model::kernel_info describe_kernel(device& device, const compute::kernel& kernel) {
  const compute::device& id = device.info();
  model::kernel_info info{
      .name = kernel.name(),
      .local_bytes = kernel.get_work_group_info<cl_ulong>(id, CL_KERNEL_LOCAL_MEM_SIZE),
      .private_bytes = kernel.get_work_group_info<cl_ulong>(id, CL_KERNEL_PRIVATE_MEM_SIZE),
      .max_work_group = kernel.get_work_group_info<std::size_t>(id, CL_KERNEL_WORK_GROUP_SIZE),
      .spilled_bytes = spills_on_intel(device, kernel)};
  own_program* built = own_program_of(device, kernel);
  if (built != nullptr && !options_for_kernel_info(device).empty()) {
    const compute::program retained = built->program;  // A further build lets unused ones go.
    if (!built->verbose_log) built->verbose_log = find_verbose_log(device, *built);
    read_verbose_log(*built->verbose_log, info);
  }
  return info;
}

}  // namespace

std::string options_for_kernel_info(const device& device) {
  return device.info().supports_extension("cl_nv_compiler_options") ? " -cl-nv-verbose" : "";
}

void note_program(device& device, const compute::program& program, const program_source& source) {
  auto& programs = device.shared<own_programs>().by_handle;
  // A search builds thousands, so those that have no other owner are let go.
  std::erase_if(programs, [](const auto& entry) {
    return entry.second.program.template get_info<cl_uint>(CL_PROGRAM_REFERENCE_COUNT) == 1;
  });
  programs.insert_or_assign(program.get(), own_program{program, source});
}

std::vector<model::kernel_info> describe_kernels(device& device,
                                                 const std::vector<compute::kernel>& kernels) {
  std::vector<model::kernel_info> all;
  for (const compute::kernel& kernel : kernels) {
    model::kernel_info info = describe_kernel(device, kernel);
    if (std::ranges::count(all, info) == 0) all.push_back(std::move(info));
  }
  return all;
}

std::string source_hash(device& device, const std::vector<compute::kernel>& kernels) {
  std::set<std::string> hashes;
  for (const compute::kernel& kernel : kernels) {
    const own_program* built = own_program_of(device, kernel);
    hashes.insert(built == nullptr ? "" : built->hash());
  }
  if (hashes.empty() || hashes.contains("")) return "";
  return stable_hash({hashes.begin(), hashes.end()});
}

}  // namespace clgauge
