#pragma once

// All that the host knows about NVIDIA's OpenCL. The kernels' share is in vendor.cl.

#include <optional>

#include "clgauge/device.hpp"

namespace clgauge::tuned::nvidia {

inline constexpr std::size_t warp_size = 32;

bool is_nvidias_driver(const compute::device& device);

/// NVIDIA's own driver on compute capability 7 or later: it takes inline PTX, work-groups that have
/// started make progress, and PTX's memory model orders their writes.
bool has_independent_threads(const compute::device& device);

/// A buffer that stays in page-locked host memory, where kernels reach it over the bus.
std::optional<compute::buffer> buffer_on_host(device& device, std::size_t bytes);

}  // namespace clgauge::tuned::nvidia
