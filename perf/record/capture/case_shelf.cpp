#include "record/capture/case_shelf.hpp"

#include <fmt/format.h>

#include <ranges>

#include "support/cache.hpp"
#include "support/includes.hpp"
#include "support/text.hpp"

namespace clgauge::record {
namespace {

namespace fs = std::filesystem;

bool is_ascii(char letter) { return static_cast<unsigned char>(letter) < 128; }

/// OpenCL C allows more letters in a name than a case does, whose name must also fit a file's.
std::string fit_for_case(std::string name) {
  std::ranges::replace_if(
      name,
      [](char letter) { return is_ascii(letter) && std::isalnum(letter) == 0 && letter != '.'; },
      '_');
  // The further bytes of a letter in UTF-8 start with the bits 10.
  std::size_t length = std::min<std::size_t>(name.size(), 200);
  while (length > 0 && (name[length] & 0xC0) == 0x80) --length;
  return name.substr(0, length);
}

}  // namespace

fs::path place_of_unit(const fs::path& sources, std::size_t index) {
  return index == 0 ? sources : sources / fmt::format("_unit-{}", index + 1);
}

std::string case_shelf::reserve_name(const std::string& wanted) {
  const std::scoped_lock lock(mutex_);
  std::string name = fit_for_case(wanted);
  while (fs::exists(folder_.path() / (name + ".toml")) || !names_.insert(lower_case(name)).second) {
    name += '_';
  }
  return name;
}

fs::path case_shelf::name_sources(const snapshot_entry& snapshot, const std::string& case_name) {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> files;
  files.reserve(snapshot.units.size());
  for (const compiled_unit& unit : snapshot.units) files.push_back(json_text(unit.files));
  const fs::path source = snapshot.units.at(0).source;
  std::string name = is_unnamed_source(source) ? case_name : source.stem().string();
  std::map<std::string, std::string>& taken = progress_.source_folders;
  while (std::ranges::contains(std::views::values(taken), lower_case(name), lower_case))
    name += '_';
  return fs::path(names().sources) / taken.try_emplace(stable_hash(files), name).first->second;
}

fs::path case_shelf::sources_of(const snapshot_entry& snapshot, const std::string& case_name) {
  fs::path sources = name_sources(snapshot, case_name);
  const std::scoped_lock lock(mutex_);
  if (written_sources_.contains(sources)) return sources;
  fs::remove_all(folder_.unfinished() / sources);
  for (const auto& [index, unit] : std::views::enumerate(snapshot.units)) {
    for (const auto& [path, stored] : unit.files) {
      const fs::path copy = place_of_unit(folder_.unfinished() / sources, index) / path;
      fs::create_directories(copy.parent_path());
      fs::copy_file(folder_.store() / stored, copy);
    }
  }
  written_sources_.insert(sources);
  return sources;
}

void case_shelf::keep_sources(const fs::path& sources) {
  const std::scoped_lock lock(mutex_);
  if (fs::exists(folder_.path() / sources)) return;
  // By way of a rename, so that the folder is there whole or not at all.
  const fs::path copy = folder_.unfinished() / "copied-sources";
  fs::remove_all(copy);
  fs::copy(folder_.unfinished() / sources, copy, fs::copy_options::recursive);
  fs::create_directories(folder_.path() / names().sources);
  fs::rename(copy, folder_.path() / sources);
}

std::optional<kept_case> case_shelf::earlier_case(const kernel_profile& kernel) {
  const std::scoped_lock lock(mutex_);
  const auto made = progress_.cases.find(kernel.identity());
  if (made == progress_.cases.end()) return std::nullopt;
  const auto is_there = [&](const kept_case* each) {
    return fs::exists(folder_.path() / each->file);
  };
  if (std::ranges::all_of(made->second.all(), is_there)) return made->second;
  for (const kept_case* each : made->second.all()) fs::remove(folder_.path() / each->file);
  return std::nullopt;
}

void case_shelf::note(const kernel_profile& kernel, const kept_case& made) {
  const std::scoped_lock lock(mutex_);
  progress_.cases[kernel.identity()] = made;
  progress_.save(folder_);
}

}  // namespace clgauge::record
