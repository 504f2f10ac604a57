#include "engine/kernels/embedded_kernels.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "clgauge/device.hpp"
#include "engine/kernels/source_units.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

/// The texts of the kernels that a user's project embeds.
std::set<std::string_view>& own_kernels() {
  static std::set<std::string_view> texts;
  return texts;
}

/// The .cl files in `folder` and its immediate subfolders, by name. Those at the top win.
std::map<std::string, std::filesystem::path> kernels_in(const std::filesystem::path& folder) {
  namespace fs = std::filesystem;
  std::map<std::string, fs::path> files;
  for (fs::recursive_directory_iterator file(folder, fs::directory_options::skip_permission_denied);
       file != fs::end(file); ++file) {
    if (file.depth() == 1) file.disable_recursion_pending();
    if (file->path().extension() != ".cl") continue;
    fs::path& known = files[file->path().filename()];
    if (known.empty() || file.depth() == 0) known = file->path();
  }
  return files;
}

/// The file in `folder` that replaces `source`, or "". In a user's suite the folder stands for the
/// user's kernels alone, whose names may equal ours. In our own, it stands for those that it has.
std::filesystem::path replacement_for(const kernel_source& source,
                                      const std::filesystem::path& folder) {
  const std::string name(source.file_name);
  if (folder.empty()) return {};
  if (!own_kernels().empty()) return is_own_kernel(source) ? folder / name : "";
  const auto files = kernels_in(folder);
  return files.contains(name) ? files.at(name) : files.empty() ? folder / name : "";
}

/// Embedded files have their former paths below this one, which is on no disk. Otherwise a suite
/// would read its source tree again, and two builds of it could run the same header.
std::filesystem::path embedded_path(std::string_view former) {
  return (std::filesystem::path("/(embedded)") / std::filesystem::path(former).relative_path())
      .lexically_normal();
}

/// Headers come from beside a replacement, else from the embedded copies, else from the disk.
std::optional<source_file> read_header(const std::vector<kernel_source>& sources,
                                       const std::filesystem::path& kernel_dir,
                                       const std::filesystem::path& wanted) {
  const std::filesystem::path path = wanted.lexically_normal();
  if (!path.string().starts_with(embedded_path("").string())) return read_if_present(wanted);
  for (const kernel_source& source : sources) {
    const std::filesystem::path replacement = replacement_for(source, kernel_dir);
    const std::filesystem::path name = path.lexically_relative(embedded_path(source.folder));
    if (!replacement.empty()) {
      const auto found = read_if_present(replacement.parent_path() / name);
      if (found) return source_file{path, found->text};
    }
    if (name == source.file_name) return source_file{path, std::string(source.text)};
    for (const included_source& included : source.includes) {
      if (embedded_path(included.path) == path)
        return source_file{path, std::string(included.text)};
    }
  }
  return std::nullopt;
}

include_search search_for(const std::vector<kernel_source>& sources,
                          const std::filesystem::path& kernel_dir, const std::string& options) {
  include_search search{embedded_path(sources.back().folder),
                        {},
                        split_include_options(options),
                        [&](const auto& path) { return read_header(sources, kernel_dir, path); }};
  std::vector<std::filesystem::path> folders;
  for (const kernel_source& source : sources) {
    const std::filesystem::path replacement = replacement_for(source, kernel_dir);
    const std::filesystem::path own_folder =
        source.folder == sources.back().folder ? "." : embedded_path(source.folder);
    std::string text = replacement.empty() ? std::string(source.text) : read_source(replacement);
    const std::filesystem::path folder = refers_to_files(text) ? own_folder : ".";
    search.sources.push_back({folder / source.file_name, std::move(text)});
    if (!replacement.empty()) folders.push_back(own_folder);
    for (const std::string_view each : source.include_folders) {
      folders.push_back(embedded_path(each));
    }
    folders.push_back(own_folder);
  }
  for (const std::filesystem::path& each : search.options.folders) {
    folders.push_back(std::filesystem::absolute(each));
  }
  search.options.folders = std::move(folders);
  return search;
}

struct build_settings {
  /// It goes into the text, since as an option it would also replace any T in the driver's headers.
  std::string definition_of_t;
  std::string options;
};

/// Our defaults, where the user's options do not say otherwise.
build_settings settings_for(const row& row, const std::string& users_options) {
  build_settings settings{row.type->opencl_name, " " + users_options + " "};
  std::string& options = settings.options;
  for (const std::string_view start : {" -DT=", " -D T="}) {
    const std::size_t at = options.find(start);
    if (at == std::string::npos) continue;
    const std::size_t value = at + start.size();
    const bool is_quoted = options[value] == '"';
    const std::size_t end = options.find(is_quoted ? "\" " : " ", value);
    if (end == std::string::npos) throw std::invalid_argument("-D T= lacks its closing quote");
    const std::size_t quote = is_quoted ? 1 : 0;
    settings.definition_of_t = options.substr(value + quote, end - value - quote);
    options.erase(at, end + quote - at);
  }
  if (options.find("-cl-std=") == std::string::npos) options.insert(0, "-cl-std=CL1.2");
  options = std::string(trim(options));
  return settings;
}

}  // namespace

bool note_own_kernel(const kernel_source& source) {
  return own_kernels().insert(source.text).second;
}
bool has_own_kernels() { return !own_kernels().empty(); }
bool is_own_kernel(const kernel_source& source) { return own_kernels().contains(source.text); }

program_source program_of(const row& row, const std::vector<kernel_source>& sources,
                          const std::string& build_options) {
  const build_settings settings = settings_for(row, build_options);
  program_source program{.units = {}, .file_name = std::string(sources.back().file_name)};
  add_unit(search_for(sources, row.device->kernel_dir(), settings.options), program);
  program.units[0].text.insert(
      0, fmt::format("#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n"
                     "#define T {}\n",
                     settings.definition_of_t));
  return program;
}

}  // namespace clgauge
