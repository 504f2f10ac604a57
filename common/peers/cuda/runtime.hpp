#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <memory>

#include "clgauge/detail/registry.hpp"
#include "cub_calls.hpp"

namespace clgauge::cuda {

/// Throws unless `status` is success.
void check(cudaError_t status);

/// Puts a row's arguments into CUDA's memory, on the GPU that is the row's OpenCL device, and
/// leaves the row out where there is none or `cannot_run` names a reason.
implementation_options options(std::function<std::string(const row&)> cannot_run = {});

std::shared_ptr<void> device_bytes(std::size_t count);

/// Page-locked host memory that kernels write scalars to, as the `tuned` rows have it.
struct scalars {
  explicit scalars(device& device);
  void* first;
  void* second;
};

/// Allocates `algorithm`'s scratch memory, untimed, and returns the call.
call with_scratch(const cub_call& algorithm, std::shared_ptr<void> kept_alive = {});

}  // namespace clgauge::cuda
