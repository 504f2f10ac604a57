#pragma once

#include <span>
#include <string_view>

namespace clgauge {

/// A file that an embedded kernel includes, directly or not.
struct included_source {
  std::string_view path;  ///< Where it was when it was embedded.
  std::string_view text;
};

/// An embedded `.cl` file. `clgauge_embed_kernels` makes `saxpy.cl` the `saxpy_cl` of a header
/// named `saxpy.cl.hpp`.
struct kernel_source {
  std::string_view file_name;
  std::string_view text;
  std::span<const included_source> includes{};

  // Where the kernel was, and the folders in which its headers were looked for.
  std::string_view folder{};
  std::span<const std::string_view> include_folders{};
};

/// The headers of a user's kernels call this, so that `--kernel_dir` can tell them from ours.
bool note_own_kernel(const kernel_source& source);

}  // namespace clgauge
