#include "engine/kernels/program_build.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <fstream>
#include <sstream>

#include "clgauge/opencl_errors.hpp"
#include "engine/kernels/kernel_info.hpp"
#include "engine/kernels/source_units.hpp"
#include "support/cache.hpp"
#include "support/files.hpp"
#include "support/row_pattern.hpp"
#include "support/shell.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;

void write_copies(const copied_sources& copies, const fs::path& parent) {
  fs::create_directories(parent);
  fs::permissions(parent, fs::perms::owner_all);  // A recording's sources are private.
  for (const auto& [name, text] : copies.tree.files) {
    const fs::path path = parent / copies.folder / name;
    std::ifstream existing(path, std::ios::binary);
    if (existing && std::string(std::istreambuf_iterator<char>(existing), {}) == text) continue;
    fs::create_directories(path.parent_path());
    output_file(path).write(text);
  }
}

void show_warnings(const std::string& build_log) {
  std::string shown;
  std::istringstream lines(build_log);
  for (std::string line; std::getline(lines, line);) {
    // These are the registers and spills that NVIDIA's compiler was asked for.
    if (line.starts_with("ptxas") && line.find("warning") == std::string::npos) continue;
    // It says this of every kernel.
    if (line.find("so overriding noinline attribute") == std::string::npos) shown += line + "\n";
  }
  // Some drivers fill the log with notes on their progress.
  if (lower_case(shown).find("warning") == std::string::npos) return;
  std::fprintf(stderr, "%s\n", std::string(trim(shown)).c_str());
}

/// The compilers of NVIDIA and AMD refuse such a kernel, where other drivers refuse its launch.
void expect_local_memory_to_fit(const std::string& build_log) {
  static const row_pattern refusal("uses too much shared data|local memory .*exceed");
  for (const std::string& line : split(build_log, '\n')) {
    if (refusal.matches(line)) throw does_not_fit("a kernel needs too much local memory: " + line);
  }
}

compute::program build_unit(const program_source& source, const program_source::unit& unit,
                            device& device) {
  compute::program part = compute::program::create_with_source(unit.text, device.context());
  std::optional<sources_on_disk> files;
  if (unit.copies) files.emplace(*unit.copies);
  const std::string options = unit.options + source.tuning_options +
                              options_for_kernel_info(device) +
                              (source.shows_warnings ? "" : " -w");
  const auto build = [&](const std::string& all) {
    source.units.size() == 1 ? part.build(all) : part.compile(all);
  };
  const auto log = [&] { return with_source_lines(part.build_log(), unit); };
  try {
    // Arguments are checked against the declarations that this keeps.
    build(options + " -cl-kernel-arg-info");
  } catch (const compute::opencl_error& error) {
    // With that option, NVIDIA's compiler makes invalid PTX of a kernel without parameters.
    if (log().find("Parsing error near '}'") == std::string::npos) {
      expect_local_memory_to_fit(log());
      throw compute::program_build_failure(error.error_code(), log());
    }
    build(options);
  }
  show_warnings(log());
  return part;
}

}  // namespace

sources_on_disk::sources_on_disk(const copied_sources& copies) {
  // A lasting place spares the writing. The options name no place, so drivers' caches serve in any.
  fs::path parent = cache_folder() / "sources";
  std::error_code ignored;
  if (!cache_folder().empty()) fs::create_directories(parent, ignored);
  if (cache_folder().empty() || access(parent.c_str(), W_OK) != 0) {
    parent = temporary_.emplace("clgauge-sources").path();
  }
  write_copies(copies, parent);
  users_folder_ = open(".", O_PATH | O_CLOEXEC);
  fs::current_path(parent);
}

sources_on_disk::~sources_on_disk() {
  if (fchdir(users_folder_) != 0) std::perror("cannot return to the working folder");
  close(users_folder_);
}

compute::program build_program(const program_source& source, device& device) {
  std::vector<compute::program> parts;
  parts.reserve(source.units.size());
  for (const program_source::unit& unit : source.units) {
    parts.push_back(build_unit(source, unit, device));
  }
  if (parts.size() == 1) return parts[0];
  return compute::program::link(parts, device.context(), source.link_options);
}

}  // namespace clgauge
