#pragma once

// The one scanner of #include lines. It only collects the files that a source might include, and
// leaves it to the driver's preprocessor which of them count. A copy of those files can be hashed,
// embedded or moved to another machine, and means there what the originals mean here.
//
// It uses only the standard library, since the recording layer is built from it too.

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clgauge {

inline constexpr std::size_t max_source_bytes = 16 << 20;

/// What a recording calls a program's text, unless it knows the file that this came from.
inline constexpr std::string_view unnamed_source = "kernel.cl";

/// That name gets underscores before it where a header has it too.
inline bool is_unnamed_source(const std::filesystem::path& path) {
  const std::string name = path.filename();
  return name.ends_with(unnamed_source) &&
         name.find_first_not_of('_') == name.size() - unnamed_source.size();
}

struct source_file {
  std::filesystem::path path;
  std::string text;
};

/// Gives the file at a path, if there is one. The path in its answer tells files apart, so for a
/// file on disk it should be the canonical one.
using source_reader = std::function<std::optional<source_file>(const std::filesystem::path&)>;

/// Build options, with their -I folders taken out.
struct include_options {
  std::vector<std::filesystem::path> folders;
  std::string others;
};

/// The words of build options, with their quotes.
std::vector<std::string_view> option_words(std::string_view options);

include_options split_include_options(std::string_view options);

/// " -I FOLDER", quoted if it has to be.
std::string include_option(const std::filesystem::path& folder);

struct include_search {
  /// Relative paths start here. Neither this nor any other folder has to be on disk, since only
  /// `read` looks into them.
  std::filesystem::path base;
  std::vector<source_file> sources;

  /// Its folders are searched in their order, and its -D options help to guess macros' file names.
  include_options options;
  source_reader read;

  /// Where a macro seems to name a file by its absolute path, makes the directive name the copy
  /// instead. That is a guess, so it is only for a caller that checks what the program computes.
  bool trusts_macro_guesses = false;
};

/// Copies of sources and their headers, in the places that they have to each other. All paths are
/// relative to the tree's top, where `base` lies too unless some path leads out of it.
struct include_tree {
  /// Texts by their paths. They are unedited, but for directives that name an absolute path.
  std::map<std::string, std::string> files;
  std::vector<std::string> sources;  ///< In the order of the search's, as are the -I folders.
  std::vector<std::string> folders;

  /// The folders that hold copies, each with the path of its original; `base` is the first.
  std::vector<std::pair<std::string, std::filesystem::path>> origins;

  /// Whether the driver may ask for a file that is not here: a macro names it, or it was not found.
  bool is_open = false;

  /// The folders of the files in which a macro names a header, as paths of the originals.
  std::vector<std::filesystem::path> folders_of_macro_includes;
};

/// Throws std::length_error above 10,000 files or 64 MiB, and whatever `read` throws.
include_tree collect_includes(const include_search& search);

/// The lines of a source as its preprocessor sees them: joined where they continue, and without
/// comments.
std::vector<std::string> logical_lines(std::string_view text);

/// Takes out each #define and #undef of these macros, unless they take arguments. All other lines
/// keep their numbers.
void erase_definitions(std::string& text, const std::vector<std::string>& macros);

/// Whether the text includes a file, asks whether there is one, or has `#pragma once`.
bool refers_to_files(std::string_view text);

}  // namespace clgauge
