#include "ops/tuned/mailbox.hpp"

#include <cstring>

#include "clgauge/opencl_errors.hpp"
#include "mailbox.cl.hpp"
#include "ops/tuned/nvidia.hpp"

namespace clgauge::tuned {
namespace {

constexpr std::size_t largest_value = sizeof(cl_ulong);

/// OpenCL does not promise that a kernel's write shows in a mapping that stays open, so try it.
bool shows_kernel_writes(device& device, const compute::buffer& buffer, std::byte* mapped) {
  constexpr cl_ulong word = 0x0123456789ABCDEF;
  std::memset(mapped, 0, sizeof word);
  compute::kernel post = device.program(std::string(mailbox_cl.text), "").create_kernel("post");
  post.set_args(buffer, word);
  device.queue().enqueue_task(post);
  opencl_memory.wait(device.queue());
  return std::memcmp(mapped, &word, sizeof word) == 0;
}

}  // namespace

mailbox::mailbox(device& device) : queue_(device.queue()) {
  // A second command costs a GPU as much as a small reduction does.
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

call mailbox::deliver(call launches, scalar_argument& value) const {
  value.arrives_at(on_host_->data());
  if (!needs_read_) return launches;
  call delivered([this, launch = std::move(launches.timed)] {
    launch();
    check_opencl(clEnqueueReadBuffer(queue_.get(), buffer_.get(), CL_FALSE, 0, largest_value,
                                     on_host_->data(), 0, nullptr, nullptr));
  });
  // Else the read would fetch an earlier result after a kernel that did nothing.
  delivered.poison = [this] {
    check_opencl(clEnqueueWriteBuffer(queue_.get(), buffer_.get(), CL_TRUE, 0, largest_value,
                                      on_host_->data(), 0, nullptr, nullptr));
  };
  return delivered;
}

}  // namespace clgauge::tuned
