#pragma once

#include <span>
#include <string_view>

namespace clgauge {

/// A file that an embedded kernel includes, directly or not.
struct included_source {
  std::string_view path;  ///< From the kernel's folder, or from the include folder that has it.
  std::string_view text;
};

/// An embedded `.cl` file. `clgauge_embed_kernels` makes `saxpy.cl` the `saxpy_cl` of a header
/// named `saxpy.cl.hpp`.
struct kernel_source {
  std::string_view file_name;
  std::string_view text;
  std::span<const included_source> includes{};
};

/// The headers of a user's kernels call this, so that `--kernel_dir` can tell them from ours.
bool note_own_kernel(const kernel_source& source);

}  // namespace clgauge
