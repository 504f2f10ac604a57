#include "record/layer/portable_source.hpp"

#include <algorithm>

#include "record/shared/whole_file.hpp"
#include "support/includes.hpp"

namespace clgauge::record::layer {
namespace {

namespace fs = std::filesystem;

/// The program's text and its embedded headers are in no file, so they get a folder that no disk
/// can have.
constexpr const char* folder_in_memory = "/dev/null/program";

std::optional<source_file> header_on_disk(const fs::path& path) {
  std::error_code error;
  const fs::path canonical = fs::canonical(path, error);
  if (error || fs::file_size(canonical, error) > max_source_bytes) return std::nullopt;
  return read_file(canonical).transform(
      [&](std::string text) { return source_file{canonical, std::move(text)}; });
}

/// In the order in which PoCL searches: embedded headers, the working folder, and the -I folders.
std::vector<fs::path> searched_folders(std::vector<fs::path> given, bool has_embedded_headers) {
  std::vector<fs::path> folders;
  if (has_embedded_headers) folders.emplace_back(".");
  given.insert(given.begin(), ".");
  for (const fs::path& each : given) {
    std::error_code is_missing;
    const fs::path folder = fs::canonical(each, is_missing);
    if (!is_missing && !std::ranges::contains(folders, folder)) folders.push_back(folder);
  }
  return folders;
}

std::string_view without_padding(std::string_view text) {
  return text.substr(0, text.find_last_not_of(std::string_view(" \t\r\n\0", 5)) + 1);
}

/// The name of the file in one of `folders` from which the program has read `text`, if there is
/// one.
std::string file_name_of(const std::string& text, const std::vector<fs::path>& folders) {
  // A working folder may hold any number of files, and this runs at each build.
  constexpr int most_entries = 2000;
  constexpr std::size_t most_padding = 16;
  const std::string_view wanted = without_padding(text);
  for (const fs::path& folder : folders) {
    std::error_code error;
    fs::directory_iterator each(folder, error);
    for (int seen = 0; each != end(each) && seen < most_entries; each.increment(error), ++seen) {
      if (each->file_size(error) - wanted.size() > most_padding || error) continue;
      const std::string name = each->path().filename();
      // Other letters might not survive an #include, or another file system.
      const bool is_plain = std::ranges::all_of(name, [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view("_-.").contains(static_cast<char>(letter));
      });
      if (is_plain && name[0] != '.' &&
          without_padding(read_file(each->path()).value_or("")) == wanted)
        return name;
    }
  }
  return std::string(unnamed_source);
}

/// A program's text is often no more than `#include "kernel.cl"`. It must not get that name itself,
/// or it would find itself in place of the header.
include_tree collect_under_free_name(include_search search, const std::string& text) {
  for (std::string name = file_name_of(text, search.options.folders);; name.insert(0, "_")) {
    if (search.read(search.base / name)) continue;
    search.sources = {{name, text}};
    include_tree tree = collect_includes(search);
    const auto has_name = [&](const auto& file) { return fs::path(file.first).filename() == name; };
    if (std::ranges::count_if(tree.files, has_name) == 1) return tree;
  }
}

}  // namespace

compiled_unit portable_source(const std::string& text, const std::string& options,
                              const std::map<std::string, std::string>& embedded_headers) {
  std::map<fs::path, std::string_view> embedded;
  for (const auto& [name, header] : embedded_headers) {
    embedded.try_emplace((fs::path(folder_in_memory) / name).lexically_normal(), header);
  }
  const auto read = [&](const fs::path& path) -> std::optional<source_file> {
    const auto header = embedded.find(path.lexically_normal());
    if (header == embedded.end()) return header_on_disk(path);
    return source_file{header->first, std::string(header->second)};
  };
  const include_options given = split_include_options(options);
  // A wrong guess at a macro's file shows when the case is replayed.
  include_tree tree = collect_under_free_name(
      {.base = folder_in_memory,
       .sources = {},
       .options = {searched_folders(given.folders, !embedded.empty()), given.others},
       .read = read,
       .trusts_macro_guesses = true},
      text);
  std::erase_if(tree.folders, [&](const std::string& folder) {
    const auto is_inside = [&](const auto& file) { return file.first.starts_with(folder + "/"); };
    return folder != "." && std::ranges::none_of(tree.files, is_inside);
  });
  return {given.others, tree.sources.front(), std::move(tree.folders), std::move(tree.files)};
}

}  // namespace clgauge::record::layer
