#include "record/layer/kernels.hpp"

namespace clgauge::record::layer {
namespace {

/// The settings of clSetKernelExecInfo that let a kernel reach memory which no argument names.
/// Any other is a hint to the scheduler. Older headers lack the names of the extensions' numbers.
constexpr std::array<cl_kernel_exec_info, 7> settings_for_pointers{
    CL_KERNEL_EXEC_INFO_SVM_PTRS,
    CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM,
    0x4200,  // CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL
    0x4201,  // CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL
    0x4202,  // CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL
    0x4203,  // CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL
    0x5002,  // CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT
};

}  // namespace

void kernels::add(cl_kernel kernel) {
  const auto function = info<std::string>(driver.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
  const auto recipe =
      programs_.recipe_of(info<cl_program>(driver.clGetKernelInfo, kernel, CL_KERNEL_PROGRAM));
  const std::scoped_lock lock(mutex_);
  const auto [numbered, is_new] = numbers_.try_emplace({function, recipe->hash}, numbers_.size());
  if (is_new) {
    const bool is_chosen =
        settings_.kernels.empty() || std::ranges::count(settings_.kernels, function) > 0;
    schedules_.emplace_back();
    if (settings_.captures && is_chosen) schedules_.back().emplace();
    journal_.append(entry_kind::kernel, kernel_entry{function, recipe->hash});
  }
  states_[kernel] = {numbered->second, function, recipe};
}

void kernels::add_clone(cl_kernel clone, cl_kernel original) {
  const std::scoped_lock lock(mutex_);
  states_[clone] = states_.at(original);
}

void kernels::set_argument(cl_kernel kernel, cl_uint index, std::size_t bytes, const void* value) {
  const std::scoped_lock lock(mutex_);
  const auto state = states_.find(kernel);
  if (state == states_.end()) return;
  std::vector<saved_argument>& arguments = state->second.arguments;
  if (index >= arguments.size()) arguments.resize(index + 1);
  const auto* first = static_cast<const std::uint8_t*>(value);
  arguments[index].is_svm = false;
  arguments[index].bytes = bytes;
  arguments[index].value.assign(first, first + (value == nullptr ? 0 : bytes));
}

void kernels::set_svm_argument(cl_kernel kernel, cl_uint index, const void* pointer) {
  set_argument(kernel, index, sizeof pointer, static_cast<const void*>(&pointer));
  if (pointer == nullptr) return;
  const std::scoped_lock lock(mutex_);
  states_.at(kernel).arguments.at(index).is_svm = true;
}

void kernels::set_exec_info(cl_kernel kernel, cl_kernel_exec_info name,
                            std::span<const std::byte> value) {
  if (std::ranges::count(settings_for_pointers, name) == 0) return;
  // An empty list, null pointers and CL_FALSE all switch such a setting off.
  const bool is_on = std::ranges::count(value, std::byte{0}) < std::ssize(value);
  const std::scoped_lock lock(mutex_);
  std::set<cl_kernel_exec_info>& settings = states_.at(kernel).svm_settings;
  is_on ? void(settings.insert(name)) : void(settings.erase(name));
}

kernels::launch kernels::on_launch(cl_kernel kernel, const work_size& size) {
  std::unique_lock lock(mutex_);
  auto state = states_.find(kernel);
  if (state == states_.end()) {  // This process's parent made it.
    lock.unlock();
    add(kernel);
    lock.lock();
    state = states_.find(kernel);
  }
  const std::uint64_t number = state->second.number;
  std::optional<snapshot_schedule>& schedule = schedules_[number];
  if (!schedule) return {number, snapshot_need::none};
  return {number, schedule->on_launch(size.items(), state->second.arguments)};
}

kernel_state kernels::state_of(cl_kernel kernel) {
  const std::scoped_lock lock(mutex_);
  return states_.at(kernel);
}

}  // namespace clgauge::record::layer
