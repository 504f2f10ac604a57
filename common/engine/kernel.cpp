#include "clgauge/kernel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "clgauge/opencl_errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

constexpr std::size_t max_source_bytes = 16 << 20;

/// The texts of the kernels that a user's project embeds.
std::set<std::string_view>& own_kernels() {
  static std::set<std::string_view> texts;
  return texts;
}

/// The .cl files in `folder` and its immediate subfolders, by name. Those at the top win.
std::map<std::string, std::filesystem::path> kernels_in(const std::filesystem::path& folder) {
  namespace fs = std::filesystem;
  std::map<std::string, fs::path> files;
  for (fs::recursive_directory_iterator file(folder, fs::directory_options::skip_permission_denied);
       file != fs::end(file); ++file) {
    if (file.depth() == 1) file.disable_recursion_pending();
    if (file->path().extension() != ".cl") continue;
    fs::path& known = files[file->path().filename()];
    if (known.empty() || file.depth() == 0) known = file->path();
  }
  return files;
}

/// In a user's suite the folder stands for the user's kernels alone, whose names may equal ours.
/// In our own, it stands for those that it has.
std::string text_of(const kernel_source& source, const std::filesystem::path& folder) {
  const std::string name(source.file_name);
  if (folder.empty()) return std::string(source.text);
  if (own_kernels().empty()) {
    const auto files = kernels_in(folder);
    if (files.contains(name)) return read_text_file(files.at(name), max_source_bytes);
    if (!files.empty()) return std::string(source.text);
  } else if (!own_kernels().contains(source.text)) {
    return std::string(source.text);
  }
  return read_text_file(folder / name, max_source_bytes);
}

struct build_settings {
  /// It goes into the text, since as an option it would also replace any T in the driver's headers.
  std::string definition_of_t;
  std::string options;
};

/// Our defaults, where the user's options do not say otherwise.
build_settings settings_for(const row& row, const std::string& users_options) {
  build_settings settings{row.type->opencl_name, " " + users_options + " "};
  std::string& options = settings.options;
  for (const std::string_view start : {" -DT=", " -D T="}) {
    const std::size_t at = options.find(start);
    if (at == std::string::npos) continue;
    const std::size_t value = at + start.size();
    const bool is_quoted = options[value] == '"';
    const std::size_t end = options.find(is_quoted ? "\" " : " ", value);
    if (end == std::string::npos) throw std::invalid_argument("-D T= lacks its closing quote");
    const std::size_t quote = is_quoted ? 1 : 0;
    settings.definition_of_t = options.substr(value + quote, end - value - quote);
    options.erase(at, end + quote - at);
  }
  if (options.find("-cl-std=") == std::string::npos) options.insert(0, "-cl-std=CL1.2");
  options = std::string(trim(options));
  return settings;
}

std::string program_text(const row& row, const std::vector<kernel_source>& sources,
                         const std::string& definition_of_t) {
  std::string text = fmt::format(
      "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n#define T {}\n",
      definition_of_t);
  for (const kernel_source& source : sources) {
    text += fmt::format("#line 1 \"{}\"\n{}\n", source.file_name,
                        text_of(source, row.device->kernel_dir()));
  }
  return text;
}

}  // namespace

bool note_own_kernel(const kernel_source& source) {
  return own_kernels().insert(source.text).second;
}

kernel::kernel(const row& row, const std::vector<kernel_source>& sources, std::string name,
               const std::string& build_options)
    : name_(std::move(name)), queue_(row.device->queue()) {
  const build_settings settings = settings_for(row, build_options);
  const compute::program& program =
      row.device->program(program_text(row, sources, settings.definition_of_t), settings.options);
  try {
    kernel_ = program.create_kernel(name_);
  } catch (const compute::opencl_error& error) {
    if (error.error_code() != CL_INVALID_KERNEL_NAME) throw;
    throw std::invalid_argument(
        fmt::format("{} has no kernel named {}", sources.back().file_name, name_));
  }
}

void kernel::expect_arguments(std::size_t given) const {
  if (given == kernel_.arity()) return;
  throw std::invalid_argument(
      fmt::format("kernel {} takes {} arguments, but was given {}", name_, kernel_.arity(), given));
}

void kernel::set_buffer(std::size_t index, const compute::buffer& buffer) {
  set_bytes(index, sizeof(cl_mem), &buffer.get());
  buffers_.resize(std::max(buffers_.size(), index + 1));
  buffers_[index] = buffer;
}

void kernel::set_bytes(std::size_t index, std::size_t size, const void* value) {
  const cl_int status = clSetKernelArg(kernel_.get(), static_cast<cl_uint>(index), size, value);
  if (status == CL_SUCCESS) return;
  throw std::invalid_argument(fmt::format("kernel {} refuses argument {}, of {} bytes: {}", name_,
                                          index + 1, size, opencl_error_name(status)));
}

kernel& kernel::over(const extents& items, const extents& group) {
  const std::vector<std::size_t>& global = items.sizes;
  const std::vector<std::size_t>& local = group.sizes;
  if (global.empty() || global.size() > 3 || (!local.empty() && local.size() != global.size()) ||
      std::ranges::any_of(local, [](auto size) { return static_cast<int64_t>(size) <= 0; })) {
    throw std::invalid_argument(fmt::format(
        "kernel {}: over() takes 1 to 3 global sizes, and as many local ones above 0", name_));
  }
  global_ = global;
  local_ = local;
  for (std::size_t axis = 0; axis < local.size(); ++axis) {
    global_[axis] = (global[axis] + local[axis] - 1) / local[axis] * local[axis];
  }
  return *this;
}

kernel& kernel::on(const compute::command_queue& queue) {
  queue_ = queue;
  return *this;
}

void kernel::expect_local_memory_fits() const {
  const compute::device info = queue_.get_device();
  const auto needed = kernel_.get_work_group_info<cl_ulong>(info, CL_KERNEL_LOCAL_MEM_SIZE);
  if (needed <= info.local_memory_size()) return;
  throw does_not_fit(fmt::format("kernel {} needs {} bytes of local memory, and the device has {}",
                                 name_, needed, info.local_memory_size()));
}

const kernel& kernel::expect_fit() const {
  expect_local_memory_fits();
  const compute::device info = queue_.get_device();
  const auto per_dimension = info.get_info<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  std::size_t items = 1;
  for (std::size_t axis = 0; axis < local_.size(); ++axis) {
    items *= local_[axis];
    if (local_[axis] <= per_dimension.at(axis)) continue;
    throw does_not_fit(
        fmt::format("kernel {} has {} work-items in dimension {}, and the device takes at most {}",
                    name_, local_[axis], axis, per_dimension[axis]));
  }
  const auto most = kernel_.get_work_group_info<std::size_t>(info, CL_KERNEL_WORK_GROUP_SIZE);
  if (items <= most) return *this;
  throw does_not_fit(fmt::format(
      "kernel {} has {} work-items in a work-group, and the device runs it with at most {}", name_,
      items, most));
}

void kernel::operator()() const {
  if (global_.empty()) throw std::logic_error(fmt::format("kernel {} needs over()", name_));
  if (std::ranges::count(global_, 0) > 0) return;  // OpenCL 1.2 has no empty launch.
  // Asked beforehand, since PoCL aborts on too much local memory instead of refusing the launch.
  if (!std::exchange(has_launched_, true)) expect_local_memory_fits();
  // Not through Boost.Compute, which asks for an event: that costs a GPU microseconds.
  const cl_int status = clEnqueueNDRangeKernel(
      queue_.get(), kernel_.get(), static_cast<cl_uint>(global_.size()), nullptr, global_.data(),
      local_.empty() ? nullptr : local_.data(), 0, nullptr, nullptr);
  // Asked only after a refusal, since NVIDIA's driver launches larger work-groups than it reports.
  if (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE ||
      status == CL_OUT_OF_RESOURCES) {
    expect_fit();
  }
  check_opencl(status);
}

}  // namespace clgauge
