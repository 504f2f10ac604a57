#include "ops/tuned/shared/scalar_result.hpp"

#include <cstring>

#include "clgauge/opencl_errors.hpp"
#include "ops/tuned/shared/nvidia.hpp"

namespace clgauge::tuned {
namespace {

constexpr std::size_t largest_value = sizeof(cl_ulong);

/// OpenCL does not promise that a kernel's write shows in a mapping that stays open, so try it.
bool shows_kernel_writes(device& device, const compute::buffer& buffer, std::byte* mapped) {
  constexpr cl_ulong word = 0x0123456789ABCDEF;
  std::memset(mapped, 0, sizeof word);
  const std::string source = "__kernel void store(__global ulong* to, ulong word) { *to = word; }";
  compute::kernel store = device.program(source, "").create_kernel("store");
  store.set_args(buffer, word);
  device.queue().enqueue_task(store);
  opencl_memory.wait(device.queue());
  return std::memcmp(mapped, &word, sizeof word) == 0;
}

}  // namespace

scalar_result::scalar_result(device& device) : queue_(device.queue()) {
  // A read command costs a GPU as much as a small reduction does, so where it can, the kernel
  // writes to the host's memory itself.
  if (const auto shared = nvidia::buffer_on_host(device, largest_value)) {
    buffer_ = *shared;
    on_host_ = std::make_unique<pinned_bytes>(device, buffer_);
    needs_read_ = !shows_kernel_writes(device, buffer_, on_host_->data());
    if (!needs_read_) return;
  }
  buffer_ = compute::buffer(device.context(), largest_value);
  on_host_ = std::make_unique<pinned_bytes>(device, largest_value);
  std::fill_n(on_host_->data(), largest_value, std::byte{0});
}

call scalar_result::deliver(call launches, scalar_argument& value) const {
  value.arrives_at(on_host_->data());
  if (!needs_read_) return launches;
  call delivered([this, launch = std::move(launches.timed)] {
    launch();
    check_opencl(clEnqueueReadBuffer(queue_.get(), buffer_.get(), CL_FALSE, 0, largest_value,
                                     on_host_->data(), 0, nullptr, nullptr));
  });
  // Otherwise, after a kernel that did nothing, the read would fetch an earlier call's result.
  delivered.poison = [this] {
    check_opencl(clEnqueueWriteBuffer(queue_.get(), buffer_.get(), CL_TRUE, 0, largest_value,
                                      on_host_->data(), 0, nullptr, nullptr));
  };
  return delivered;
}

}  // namespace clgauge::tuned
