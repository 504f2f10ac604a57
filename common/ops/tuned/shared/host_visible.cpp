#include "ops/tuned/shared/host_visible.hpp"

#include <cstring>

#include "ops/tuned/shared/nvidia.hpp"

namespace clgauge::tuned {
namespace {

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

std::shared_ptr<host_visible> host_visible::allocate(device& device, std::size_t bytes) {
  const std::optional<compute::buffer> buffer =
      device.is_cpu()
          ? compute::buffer(device.context(), bytes, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR)
          : nvidia::buffer_on_host(device, bytes);
  if (!buffer) return nullptr;
  const auto memory = std::make_shared<host_visible>(device, *buffer);
  return shows_kernel_writes(device, *buffer, memory->data()) ? memory : nullptr;
}

}  // namespace clgauge::tuned
