#include "runtime.hpp"

#include <fmt/format.h>

#include <boost/compute/platform.hpp>
#include <cstring>

namespace clgauge::cuda {
namespace {

[[maybe_unused]] const bool has_cuda_versions = [] {
  peer_versions()["cuda"] = fmt::format("{}.{}", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
  const int cub = cub_version();
  peer_versions()["cub"] = fmt::format("{}.{}.{}", cub / 100000, cub / 100 % 1000, cub % 100);
  return true;
}();

/// CUDA's number for an OpenCL device. The two number GPUs differently, but share their UUIDs.
struct same_gpu {
  explicit same_gpu(const device& device) {
    if (device.info().platform().name() != "NVIDIA CUDA") return;
    constexpr cl_device_info device_uuid = 0x106A;
    cudaUUID_t uuid{};
    if (clGetDeviceInfo(device.info().id(), device_uuid, sizeof uuid, &uuid, nullptr) != CL_SUCCESS)
      return;
    int count = 0;
    if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
      why_not = fmt::format("CUDA cannot start: {}", cudaGetErrorString(status));
      return;
    }
    for (; number < count; ++number) {
      cudaDeviceProp properties{};
      check(cudaGetDeviceProperties(&properties, number));
      if (std::memcmp(&properties.uuid, &uuid, sizeof uuid) == 0) break;
    }
    if (number < count) why_not.clear();
  }

  int number = 0;
  std::string why_not = "the device is not a GPU that CUDA sees";
};

void copy_and_wait(void* to, const void* from, std::size_t bytes) {
  check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
  check(cudaDeviceSynchronize());
}

class cuda_block : public block {
 public:
  explicit cuda_block(std::size_t element_bytes)
      : whole_(device_bytes(element_bytes + 2 * guard_bytes)) {
    elements = static_cast<std::byte*>(whole_.get()) + guard_bytes;
  }

  void write(std::size_t offset, std::span<const std::byte> bytes) override {
    copy_and_wait(elements - guard_bytes + offset, bytes.data(), bytes.size());
  }
  void read(std::size_t offset, std::span<std::byte> bytes) override {
    copy_and_wait(bytes.data(), elements - guard_bytes + offset, bytes.size());
  }
  void copy_from(block& source, std::size_t bytes) override {
    copy_and_wait(elements, source.elements, bytes);
  }

 private:
  std::shared_ptr<void> whole_;
};

constinit const memory_space cuda_memory{
    true,
    [](device& device, std::size_t bytes) -> std::unique_ptr<block> {
      check(cudaSetDevice(device.shared<same_gpu>().number));
      return std::make_unique<cuda_block>(bytes);
    },
    [](compute::command_queue& /*queue*/) { check(cudaStreamSynchronize(nullptr)); }};

}  // namespace

void check(cudaError_t status) {
  if (status != cudaSuccess)
    throw std::runtime_error(fmt::format("CUDA error {}", cudaGetErrorName(status)));
}

implementation_options options(std::function<std::string(const row&)> cannot_run) {
  return {.cannot_run =
              [cannot_run = std::move(cannot_run)](const row& row) {
                const std::string& why_not = row.device->shared<same_gpu>().why_not;
                return why_not.empty() && cannot_run ? cannot_run(row) : why_not;
              },
          .memory = placement{&cuda_memory, &pageable_memory},
          .max_elements = INT32_MAX,
          .scratch = 1.3};
}

std::shared_ptr<void> device_bytes(std::size_t count) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, std::max<std::size_t>(count, 1)));
  return {memory, cudaFree};
}

scalars::scalars(device& /*device*/) {
  constexpr std::size_t slot = 64;
  check(cudaMallocHost(&first, 2 * slot));
  second = static_cast<std::byte*>(first) + slot;
}

call with_scratch(const cub_call& algorithm, std::shared_ptr<void> kept_alive) {
  std::size_t bytes = 0;
  check(algorithm(nullptr, bytes));
  return [=, scratch = device_bytes(bytes), kept_alive = std::move(kept_alive)]() mutable {
    check(algorithm(scratch.get(), bytes));
  };
}

}  // namespace clgauge::cuda
