#pragma once

// The layer's own calls of OpenCL. They go to the next layer or the driver, never to the loader.

#include <CL/cl_icd.h>

#include "record/shared/opencl_info.hpp"

namespace clgauge::record::layer {

inline cl_icd_dispatch driver{};

}  // namespace clgauge::record::layer
