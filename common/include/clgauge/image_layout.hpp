#pragma once

#include <CL/cl.h>

#include <algorithm>
#include <cstddef>

namespace clgauge {

/// Makes an array an OpenCL image, whose elements are its pixels, row by row and slice by slice.
struct image_layout {
  std::size_t width = 0;
  std::size_t height = 0;
  std::size_t depth = 0;  ///< Zero for a 2-D image.

  /// Such as CL_UNORM_INT8. It follows from the elements, unless they are 8- or 16-bit integers.
  cl_channel_type channel_type = 0;

  /// By default CL_R, CL_RG or CL_RGBA, for elements of 1, 2 or 4 lanes.
  cl_channel_order channel_order = 0;

  /// By default a 2-D or 3-D image, by `depth`. A 1-D image has a height of 1. The images of an
  /// array count as the next extent: the height of 1-D ones, and the depth of 2-D ones.
  cl_mem_object_type image_type = 0;

  std::size_t pixels() const { return width * height * std::max<std::size_t>(depth, 1); }
};

}  // namespace clgauge
