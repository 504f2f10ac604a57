#pragma once

#include <string_view>

namespace clgauge {

/// An embedded `.cl` file. `clgauge_embed_kernels` makes `saxpy.cl` the `saxpy_cl` of a header
/// named `saxpy.cl.hpp`.
struct kernel_source {
  std::string_view file_name;
  std::string_view text;
};

}  // namespace clgauge
