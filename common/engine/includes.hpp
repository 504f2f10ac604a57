#pragma once

// #include is resolved here and not by the driver. A program's text then holds all that it depends
// on: it can be embedded and hashed, and no driver's cache can miss a change to a header.

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace clgauge {

inline constexpr std::size_t max_source_bytes = 16 << 20;

struct source_file {
  std::filesystem::path path;
  std::string text;
};

/// Gives the file that `#include "name"` means within `includer`, if there is one.
using include_finder = std::function<std::optional<source_file>(
    const std::filesystem::path& includer, const std::string& name)>;

struct inlined_source {
  std::string text;

  /// Whether an #include is left to the driver: a macro names its file, or there is no such file.
  bool has_open_includes = false;
};

/// `file` with each included file in place of its directive, and #line directives that keep the
/// compiler's messages true. Those name files relative to `base`. Throws usage_error.
inlined_source inline_includes(const source_file& file, const include_finder& find,
                               const std::filesystem::path& base);

/// NVIDIA's compiler ignores #line, and reports "<kernel>:N" for line N of the whole `text`. This
/// gives such a build log the files and lines that the directives name.
std::string with_source_lines(std::string log, const std::string& text);

/// Reads `name` from the first of `folders` that has it.
std::optional<source_file> find_on_disk(const std::vector<std::filesystem::path>& folders,
                                        const std::string& name);

/// Removes each `-I FOLDER` from build options, and returns the folders.
std::vector<std::filesystem::path> take_include_folders(std::string& options);

}  // namespace clgauge
