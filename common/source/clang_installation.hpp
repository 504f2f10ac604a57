#pragma once

#include <filesystem>

namespace clgauge::source {

/// The parts of one release of Clang. They are looked for at run time, so that all else works
/// without them.
struct clang_installation {
  std::filesystem::path program;
  std::filesystem::path library;
  std::filesystem::path resource_folder;  ///< It has OpenCL C's headers.
};

/// The program that CLGAUGE_CLANG names, or else the newest on PATH. Throws `unreadable`.
clang_installation find_clang();

}  // namespace clgauge::source
