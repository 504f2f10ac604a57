#include "ops/tuned/shared/scalar_result.hpp"

#include "clgauge/opencl_errors.hpp"

namespace clgauge::tuned {
namespace {

constexpr std::size_t largest_value = sizeof(cl_ulong);

}  // namespace

scalar_result::scalar_result(device& device) : queue_(device.queue()) {
  // A read command costs a GPU as much as a small reduction does, so where it can, the kernel
  // writes to the host's memory itself.
  if (!device.is_cpu()) visible_ = host_visible::allocate(device, largest_value);
  if (visible_) {
    buffer_ = visible_->buffer();
    return;
  }
  buffer_ = compute::buffer(device.context(), largest_value);
  on_host_ = std::make_unique<pinned_bytes>(device, largest_value);
  std::fill_n(on_host_->data(), largest_value, std::byte{0});
}

call scalar_result::deliver(call launches, scalar_argument& value) const {
  value.arrives_at(visible_ ? visible_->data() : on_host_->data());
  if (visible_) return launches;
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
