#include "clgauge/kernel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "clgauge/opencl_errors.hpp"
#include "engine/data/images.hpp"
#include "engine/data/svm.hpp"
#include "engine/instrumented/twin.hpp"
#include "engine/kernels/embedded_kernels.hpp"
#include "engine/kernels/kernel_parameters.hpp"

namespace clgauge {

kernel::kernel(const row& row, const std::vector<kernel_source>& sources, std::string name,
               const std::string& build_options)
    : kernel(*row.device, program_of(row, sources, build_options), std::move(name)) {
  is_users_ = std::ranges::any_of(sources, is_own_kernel);
}

kernel::kernel(device& device, program_source program, std::string name)
    : device_(&device),
      program_(std::make_shared<program_source>(std::move(program))),
      name_(std::move(name)),
      queue_(device.queue()) {
  const compute::program built = device.program(*program_);
  try {
    kernel_ = built.create_kernel(name_);
  } catch (const compute::opencl_error& error) {
    if (error.error_code() != CL_INVALID_KERNEL_NAME) throw;
    throw std::invalid_argument(
        fmt::format("{} has no kernel named {}", program_->file_name, name_));
  }
}

void kernel::expect_arguments(std::size_t given) const {
  if (given == kernel_.arity()) return;
  throw std::invalid_argument(
      fmt::format("kernel {} takes {} arguments, but was given {}", name_, kernel_.arity(), given));
}

void kernel::refuse(std::size_t index, const std::string& given) const {
  throw std::invalid_argument(fmt::format("argument {} of kernel {} is `{}`, but was given {}",
                                          index + 1, name_,
                                          parameter_of(kernel_, index).declaration(), given));
}

// A call that sets an argument anew for each launch does not pay for the check each time.
bool kernel::is_first_of_its_kind(std::size_t index, const argument_kind& given) {
  last_kinds_.resize(std::max(last_kinds_.size(), index + 1));
  return std::exchange(last_kinds_[index], given) != given;
}

// Drivers take whatever has the size of a pointer for one, and crash on it.
void kernel::expect_kind(std::size_t index, parameter_kind given) const {
  const parameter_kind declared = parameter_of(kernel_, index).kind;
  if (declared != parameter_kind::unknown && declared != given) refuse(index, describe(given));
}

void kernel::set_memory(std::size_t index, cl_mem memory) {
  cl_mem_object_type type = CL_MEM_OBJECT_BUFFER;
  if (memory != nullptr)
    check_opencl(clGetMemObjectInfo(memory, CL_MEM_TYPE, sizeof type, &type, nullptr));
  const image_type_entry* image = image_type_with(&image_type_entry::code, type);
  const parameter_kind kind = type == CL_MEM_OBJECT_BUFFER ? parameter_kind::buffer
                              : image != nullptr           ? image->kind
                                                           : parameter_kind::unknown;
  if (is_first_of_its_kind(index, {kind})) expect_kind(index, kind);
  if (kind != parameter_kind::buffer) images_[index] = memory;
  set_bytes(index, sizeof(cl_mem), &memory);
  keep_alive(index, std::make_shared<compute::buffer>(memory));
}

void kernel::set_svm_pointer(std::size_t index, std::span<std::byte> array, std::size_t offset) {
  set_memory(index, nullptr);
  arguments_[index].svm_array = array;
  arguments_[index].svm_offset = offset;
  set_svm_argument(kernel_, index, array.data() + offset);
}

void kernel::set_sampler(std::size_t index, cl_sampler sampler) {
  if (is_first_of_its_kind(index, {parameter_kind::sampler}))
    expect_kind(index, parameter_kind::sampler);
  set_bytes(index, sizeof(cl_sampler), &sampler);
  keep_alive(index, std::make_shared<compute::image_sampler>(sampler));
}

void kernel::set_local_memory(std::size_t index, std::size_t bytes) {
  if (is_first_of_its_kind(index, {parameter_kind::local_memory}))
    expect_kind(index, parameter_kind::local_memory);
  // Some drivers refuse such an argument, and others only the launch.
  if (const cl_ulong most = device_->info().local_memory_size(); bytes > most) {
    throw does_not_fit(fmt::format(
        "kernel {} needs {} bytes of local memory, and the device has {}", name_, bytes, most));
  }
  set_bytes(index, bytes, nullptr);
}

void kernel::set_value(std::size_t index, std::span<const std::byte> bytes, number_kind kind) {
  if (is_first_of_its_kind(index, {parameter_kind::value, bytes.size(), kind})) {
    expect_value_fits(index, bytes.size(), kind);
  }
  set_bytes(index, bytes.size(), bytes.data());
}

void kernel::expect_value_fits(std::size_t index, std::size_t size, number_kind kind) const {
  expect_kind(index, parameter_kind::value);
  const std::string type_name = parameter_of(kernel_, index).type_name;
  // Ours are tested, and resolving a typedef costs a build.
  if (!is_users_ && opencl_type_named(type_name) == nullptr) return;
  const resolved_type declared = resolve_type(*device_, *program_, type_name);
  // `cl_half` is an integer type.
  const bool is_of_other_kind = declared.type != nullptr && kind != number_kind::other &&
                                &declared.type->scalar() != &type_of<half>() &&
                                declared.type->is_floating != (kind == number_kind::floating);
  if (!is_of_other_kind && (declared.size == 0 || declared.size == size)) return;
  refuse(index, fmt::format("{} of {} bytes",
                            kind == number_kind::integer    ? "an integer"
                            : kind == number_kind::floating ? "a floating-point number"
                                                            : "a value",
                            size));
}

void kernel::keep_alive(std::size_t index, std::shared_ptr<void> object) {
  objects_.resize(std::max(objects_.size(), index + 1));
  objects_[index] = std::move(object);
}

void kernel::set_bytes(std::size_t index, std::size_t size, const void* value) {
  const cl_int status = clSetKernelArg(kernel_.get(), static_cast<cl_uint>(index), size, value);
  if (status != CL_SUCCESS) {
    throw std::invalid_argument(fmt::format("kernel {} refuses argument {}, of {} bytes: {}", name_,
                                            index + 1, size, opencl_error_name(status)));
  }
  arguments_.resize(std::max(arguments_.size(), index + 1));
  arguments_[index].kind = last_kinds_[index].kind;
  arguments_[index].size = size;
  arguments_[index].svm_array = {};
  arguments_[index].svm_offset = 0;
  arguments_[index].value.assign_range(
      std::span(static_cast<const std::byte*>(value), value == nullptr ? 0 : size));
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

kernel& kernel::over_exactly(const extents& items, const extents& group) {
  over(items, group);
  global_ = items.sizes;
  return *this;
}

kernel& kernel::offset_by(const extents& first_item) {
  offset_ = first_item.sizes;
  offset_.resize(3);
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

void kernel::expect_images_used_one_way() const {
  for (const auto& [read, image] : images_) {
    for (const auto& [written, other] : images_) {
      if (image != other || read == written) continue;
      const kernel_parameter reader = parameter_of(kernel_, read);
      const kernel_parameter writer = parameter_of(kernel_, written);
      if (!reader.is_read_only || writer.is_read_only) continue;
      throw wrong_result(fmt::format(
          "kernel {} reads one image as `{}` and writes it as `{}`, for which OpenCL defines no "
          "result; give it two images",
          name_, reader.name, writer.name));
    }
  }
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
  if (!std::exchange(has_launched_, true)) {
    // Asked beforehand, since PoCL aborts on too much local memory instead of refusing the launch.
    expect_local_memory_fits();
    expect_images_used_one_way();
  }
  if (twin_launcher* twins = twin_launcher::current()) {
    if (twins->launch({*program_, name_, queue_, arguments_, offset_, global_, local_, is_users_}))
      return;
  }
  // Not through Boost.Compute, which asks for an event: that costs a GPU microseconds.
  const cl_int status =
      clEnqueueNDRangeKernel(queue_.get(), kernel_.get(), static_cast<cl_uint>(global_.size()),
                             offset_.empty() ? nullptr : offset_.data(), global_.data(),
                             local_.empty() ? nullptr : local_.data(), 0, nullptr, nullptr);
  // Asked only after a refusal, since NVIDIA's driver launches larger work-groups than it reports.
  if (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE ||
      status == CL_OUT_OF_RESOURCES) {
    expect_fit();
  }
  check_opencl(status);
}

}  // namespace clgauge
