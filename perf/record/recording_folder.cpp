#include "record/recording_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace clgauge::record {

namespace fs = std::filesystem;

recording_folder::recording_folder(fs::path path, purpose wanted)
    : path_(std::move(path)), keeps_unfinished_work_(wanted == purpose::finish) {
  if (wanted == purpose::record) create();
  if (wanted == purpose::finish) expect_program_to_have_ended();
  lock();
}

recording_folder::~recording_folder() {
  std::error_code ignored;
  if (!keeps_unfinished_work_) fs::remove_all(unfinished(), ignored);
  if (is_made_here_) fs::remove(path_, ignored);
  close(lock_descriptor_);
}

bool recording_folder::is_unfinished(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path / unfinished_name, ignored);
}

std::string recording_folder::finishing_command() const {
  return "perf_record -o " + shell_quote(path_.string());
}

std::string recording_folder::free_name(const std::string& stem,
                                        const std::string& extension) const {
  std::string name = stem + extension;
  for (int number = 2; fs::exists(fs::symlink_status(path_ / name)); ++number) {
    name = fmt::format("{}-{}{}", stem, number, extension);
  }
  return name;
}

void recording_folder::create() try {
  const bool is_taken = fs::exists(path_) && !(fs::is_directory(path_) && fs::is_empty(path_));
  is_made_here_ = !is_taken && fs::create_directories(path_);
  // Of two recordings that start at once, only one makes the subfolder.
  if (is_taken || !fs::create_directory(unfinished())) {
    throw usage_error(fmt::format(
        "{} exists, and is never overwritten; name another folder with -o{}",
        shell_quote(path_.string()),
        is_unfinished(path_) ? ", or finish its recording with: " + finishing_command() : ""));
  }
  fs::permissions(path_, fs::perms::owner_all);
  fs::create_directory(journals());
  fs::create_directory(store());
} catch (const fs::filesystem_error& error) {
  throw usage_error(fmt::format("cannot make the folder {}: {}", shell_quote(path_.string()),
                                error.code().message()));
}

// A program outlives a perf_record that was killed. Finishing would delete the files that it
// writes.
void recording_folder::expect_program_to_have_ended() const {
  std::error_code ignored;
  for (const auto& segment : fs::recursive_directory_iterator(journals(), ignored)) {
    const int descriptor = open(segment.path().c_str(), O_RDONLY | O_CLOEXEC);
    const bool is_in_use = flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(descriptor);
    if (!is_in_use) continue;
    throw usage_error(
        fmt::format("the program that is recorded in {} is still at work; end it first",
                    shell_quote(path_.string())));
  }
}

// The system drops the lock however this process ends. A file system without locks is no error.
void recording_folder::lock() {
  lock_descriptor_ = open(unfinished().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (flock(lock_descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
  close(lock_descriptor_);
  throw usage_error("another perf_record is still at work in " + shell_quote(path_.string()));
}

}  // namespace clgauge::record
