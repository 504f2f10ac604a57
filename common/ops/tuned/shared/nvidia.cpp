#include "ops/tuned/shared/nvidia.hpp"

#include <boost/compute/platform.hpp>

namespace clgauge::tuned::nvidia {

bool is_nvidias_driver(const compute::device& device) {
  return device.platform().name() == "NVIDIA CUDA";
}

bool has_independent_threads(const compute::device& device) {
  constexpr cl_device_info compute_capability_major = 0x4000;
  return is_nvidias_driver(device) && device.supports_extension("cl_nv_device_attribute_query") &&
         device.get_info<cl_uint>(compute_capability_major) >= 7;
}

std::optional<compute::buffer> buffer_on_host(device& device, std::size_t bytes) {
  if (!device.info().supports_extension("cl_nv_create_buffer")) return std::nullopt;
  constexpr cl_bitfield location_host = 1;
  constexpr cl_bitfield pinned = 2;
  using create_buffer = cl_mem (*)(cl_context, cl_mem_flags, cl_bitfield, size_t, void*, cl_int*);
  const auto create = reinterpret_cast<create_buffer>(
      clGetExtensionFunctionAddressForPlatform(device.info().platform().id(), "clCreateBufferNV"));
  if (create == nullptr) return std::nullopt;
  cl_mem memory = create(device.context().get(), CL_MEM_READ_WRITE, location_host | pinned, bytes,
                         nullptr, nullptr);
  if (memory == nullptr) return std::nullopt;
  return compute::buffer(memory, /*retain=*/false);
}

}  // namespace clgauge::tuned::nvidia
