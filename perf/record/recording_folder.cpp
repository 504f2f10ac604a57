#include "record/recording_folder.hpp"

#include <fmt/format.h>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace clgauge::record {

recording_folder::recording_folder(std::filesystem::path path) : path_(std::move(path)) {
  namespace fs = std::filesystem;
  const std::string name = shell_quote(path_.string());
  try {
    const bool is_taken = fs::exists(path_) && !(fs::is_directory(path_) && fs::is_empty(path_));
    is_made_here_ = !is_taken && fs::create_directories(path_);
    // Of two recordings that start at once, only one makes the subfolder.
    if (is_taken || !fs::create_directory(unfinished())) {
      throw usage_error(name + " exists, and is never overwritten; name another folder with -o");
    }
    fs::permissions(path_, fs::perms::owner_all);
    fs::create_directory(journals());
    fs::create_directory(store());
  } catch (const fs::filesystem_error& error) {
    throw usage_error(fmt::format("cannot make the folder {}: {}", name, error.code().message()));
  }
}

recording_folder::~recording_folder() {
  std::error_code ignored;
  std::filesystem::remove_all(unfinished(), ignored);
  if (is_made_here_) std::filesystem::remove(path_, ignored);
}

}  // namespace clgauge::record
