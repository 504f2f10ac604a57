#include "support/files.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <utility>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;

usage_error file_error(std::string_view verb, const fs::path& path, std::string_view cause) {
  return usage_error{fmt::format("cannot {} {}: {}", verb, shell_quote(path.string()), cause)};
}

/// Returns errno, or 0 on success.
int write_all(const fs::path& path, const char* mode, std::string_view content) {
  std::FILE* file = std::fopen(path.c_str(), mode);
  if (file == nullptr) return errno;
  const bool complete = std::fwrite(content.data(), 1, content.size(), file) == content.size();
  const int write_error = complete ? 0 : errno;
  return std::fclose(file) != 0 ? errno : write_error;
}

/// Renaming over a symbolic link would replace the link instead of the file that it names.
fs::path link_target(fs::path path) {
  std::error_code error;
  for (int hops = 0; hops < 40 && fs::is_symlink(path, error); ++hops) {
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

/// By the ID of the thread, since several may write into one folder.
fs::path draft_of(const fs::path& target) {
  return target.parent_path() / fmt::format(".clgauge-{}.tmp", gettid());
}

}  // namespace

std::string read_text_file(const fs::path& path, std::size_t max_bytes) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             std::fclose);
  if (!file) throw file_error("read", path, std::strerror(errno));
  std::string text;
  std::array<char, 1 << 16> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    if (std::memchr(block.data(), 0, count) != nullptr) {
      throw file_error("read", path, "it is not UTF-8 text (UTF-16 or binary?); save it as UTF-8");
    }
    text.append(block.data(), count);
    if (text.size() > max_bytes) {
      throw file_error("read", path,
                       "it is over the limit of " + format_bytes(static_cast<double>(max_bytes)));
    }
  }
  if (std::ferror(file.get()) != 0) throw file_error("read", path, std::strerror(errno));
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

void expect_no_stream(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_other(path, ignored)) return;
  throw file_error("read", path, "it is a pipe or a device, and has to be read more than once");
}

bool has_lost_its_reader(std::FILE* stream) {
  pollfd watched{fileno(stream), 0, 0};
  return poll(&watched, 1, 0) > 0 && (watched.revents & POLLERR) != 0;
}

bool is_same_file(const fs::path& first, const fs::path& second) {
  std::error_code ignored;
  if (fs::exists(first, ignored)) return fs::equivalent(first, second, ignored);
  return fs::weakly_canonical(fs::absolute(link_target(first), ignored), ignored) ==
         fs::weakly_canonical(fs::absolute(link_target(second), ignored), ignored);
}

bool output_file::is_stream() const {
  std::error_code ignored;
  return fs::is_other(path_, ignored) || path_.parent_path() == "/dev" ||
         path_.parent_path() == "/dev/fd";
}

output_file::output_file(fs::path path) : path_(std::move(path)) {
  std::error_code ignored;
  if (path_.empty()) throw file_error("write", path_, "the name is empty");
  if (fs::is_directory(path_, ignored)) throw file_error("write", path_, "it is a folder");
  if (access(path_.c_str(), W_OK) != 0 && errno != ENOENT) {
    throw file_error("write", path_, std::strerror(errno));
  }
  if (is_stream()) return;
  const fs::path draft = draft_of(link_target(path_));
  const int error = write_all(draft, "wb", "\n");
  fs::remove(draft, ignored);
  if (error != 0) throw file_error("write", path_, std::strerror(error));
}

void output_file::write(std::string_view content) const {
  if (is_stream()) {
    const int error = write_all(path_, "ab", content);
    if (error != 0) throw file_error("write", path_, std::strerror(error));
    return;
  }
  const fs::path target = link_target(path_);
  const fs::path draft = draft_of(target);
  int error = write_all(draft, "wb", content);
  std::error_code ignored;
  if (fs::exists(target, ignored)) {
    fs::permissions(draft, fs::status(target, ignored).permissions(), ignored);
  }
  if (error == 0 && std::rename(draft.c_str(), target.c_str()) != 0) error = errno;
  // A file mounted into a container can be rewritten but not replaced.
  if (error == EBUSY) error = write_all(target, "wb", content);
  fs::remove(draft, ignored);
  if (error != 0) throw file_error("write", path_, std::strerror(error));
}

const fs::path& partial_file::claim() {
  for (int number = 1; path_.empty() && !final_.is_stream(); ++number) {
    const std::string name = fmt::format("{}.partial{}", final_path_.string(),
                                         number == 1 ? "" : fmt::format(".{}", number));
    const int error = write_all(name, "wx", "");
    if (error == 0) path_ = name;
    if (error != EEXIST) break;
  }
  return path_;
}

void partial_file::remove() { std::remove(std::exchange(path_, {}).c_str()); }

void partial_file::finish(std::string_view content) try {
  final_.write(content);
  remove();
} catch (const usage_error& error) {
  std::error_code ignored;
  if (fs::is_empty(path_, ignored)) remove();
  if (path_.empty()) throw;
  throw usage_error(
      fmt::format("{}; finished rows are in {}", error.what(), shell_quote(path_.string())));
}

}  // namespace clgauge
