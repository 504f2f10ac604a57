#include "engine/embedded_kernels.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "clgauge/device.hpp"
#include "engine/includes.hpp"
#include "support/files.hpp"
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

std::optional<source_file> find_embedded(const kernel_source& source,
                                         const std::filesystem::path& path) {
  for (const included_source& included : source.includes) {
    if (included.path == path.lexically_normal())
      return source_file{included.path, std::string(included.text)};
  }
  return std::nullopt;
}

/// Headers come from beside a replacement, else from the embedded copies, else from `folders`.
inlined_source text_of(const kernel_source& source, const std::filesystem::path& kernel_dir,
                       const std::vector<std::filesystem::path>& folders) {
  const std::filesystem::path replacement = replacement_for(source, kernel_dir);
  const auto find = [&](const std::filesystem::path& includer, const std::string& name) {
    for (const std::filesystem::path& path :
         {includer.parent_path() / name, std::filesystem::path(name)}) {
      auto found =
          replacement.empty() ? std::nullopt : find_on_disk({replacement.parent_path()}, path);
      if (found) return std::optional(source_file{path, std::move(found->text)});
      if ((found = find_embedded(source, path))) return found;
    }
    std::vector<std::filesystem::path> searched = folders;
    if (includer.is_absolute()) searched.insert(searched.begin(), includer.parent_path());
    return find_on_disk(searched, name);
  };
  return inline_includes(
      {source.file_name, replacement.empty() ? std::string(source.text)
                                             : read_text_file(replacement, max_source_bytes)},
      find, "");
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
bool is_own_kernel(const kernel_source& source) { return own_kernels().contains(source.text); }

program_source program_of(const row& row, const std::vector<kernel_source>& sources,
                          const std::string& build_options) {
  const build_settings settings = settings_for(row, build_options);
  // The driver keeps its -I options, for any header that a macro names.
  std::string options = settings.options;
  std::vector<std::filesystem::path> folders = take_include_folders(options);
  for (std::filesystem::path& folder : folders) folder = std::filesystem::absolute(folder);
  program_source program{.units = {{fmt::format("#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION "
                                                "cl_khr_fp64 : enable\n#endif\n#define T {}\n",
                                                settings.definition_of_t),
                                    settings.options}},
                         .file_name = std::string(sources.back().file_name)};
  for (const kernel_source& source : sources) {
    const inlined_source inlined = text_of(source, row.device->kernel_dir(), folders);
    program.units[0].text += inlined.text;
    program.has_open_includes = program.has_open_includes || inlined.has_open_includes;
  }
  return program;
}

}  // namespace clgauge
