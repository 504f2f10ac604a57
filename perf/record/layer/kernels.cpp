#include "record/layer/kernels.hpp"

namespace clgauge::record::layer {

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
  states_[kernel] = {numbered->second, recipe};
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
  arguments[index].bytes = bytes;
  arguments[index].value.assign(first, first + (value == nullptr ? 0 : bytes));
}

void kernels::note_svm(cl_kernel kernel) {
  const std::scoped_lock lock(mutex_);
  states_.at(kernel).uses_svm = true;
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
  return {number, schedule ? schedule->on_launch(size.items()) : snapshot_need::none};
}

void kernels::on_saved(std::uint64_t number) {
  const std::scoped_lock lock(mutex_);
  if (auto& schedule = schedules_[number]) schedule->on_saved();
}

kernel_state kernels::state_of(cl_kernel kernel) {
  const std::scoped_lock lock(mutex_);
  return states_.at(kernel);
}

}  // namespace clgauge::record::layer
