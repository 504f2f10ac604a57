#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "source/clang_installation.hpp"
#include "source/reader.hpp"

namespace clgauge::source {

/// A source with its includes and its own macros expanded. Those of OpenCL C's headers, such as
/// FLT_MAX, are left for the driver.
struct preprocessed_source {
  std::string text;
  std::map<std::size_t, site> lines;  ///< Where the user wrote each, by its offset in `text`.

  /// The pragmas on unrolling that were taken out of `text`, by the offset at which they stood.
  std::multimap<std::size_t, std::string> loop_pragmas{};

  const site& origin_of(std::size_t offset) const { return (--lines.upper_bound(offset))->second; }
};

/// The options that make Clang take the same language as the driver does.
std::vector<std::string> language_options(const request& wanted);

/// `scratch` is a folder for files. Throws `unreadable`.
preprocessed_source preprocess(const clang_installation& clang, const request& wanted,
                               const std::filesystem::path& scratch);

}  // namespace clgauge::source
