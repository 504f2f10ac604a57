#include "record/layer/store.hpp"

#define XXH_INLINE_ALL
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#include <xxhash.h>

#include <array>
#include <cinttypes>
#include <cstdio>

#include "record/layer/files.hpp"
#include "record/shared/whole_file.hpp"

namespace clgauge::record::layer {
namespace {

namespace fs = std::filesystem;

/// Keeps other threads and processes out of a folder.
class folder_lock {
 public:
  explicit folder_lock(const fs::path& folder) : folder_(folder, O_RDONLY) {
    TEMP_FAILURE_RETRY(flock(folder_.descriptor(), LOCK_EX));
  }
  // Closing would not be enough if the program had forked meanwhile.
  ~folder_lock() { flock(folder_.descriptor(), LOCK_UN); }

 private:
  open_file folder_;
};

/// Holds the sum of the other files' sizes. To add those up for each launch would take quadratic
/// time in a program with thousands of kernels.
constexpr const char* size_file = "size";

std::uint64_t bytes_in(const fs::path& folder) {
  return std::stoull(read_file(folder / size_file).value_or("0"));
}

void write_whole(const fs::path& path, std::string_view content) {
  const fs::path draft = path.parent_path() / "draft";
  const open_file file(draft, O_WRONLY | O_CREAT | O_TRUNC);
  file.reserve(content.size());
  while (!content.empty()) {
    const ssize_t count =
        TEMP_FAILURE_RETRY(write(file.descriptor(), content.data(), content.size()));
    if (count < 0) throw_file_error(errno);
    content.remove_prefix(static_cast<std::size_t>(count));
  }
  fs::rename(draft, path);
}

}  // namespace

std::string hash_of(std::string_view content) {
  const XXH128_hash_t hash = XXH3_128bits(content.data(), content.size());
  std::array<char, 33> text{};
  std::snprintf(text.data(), text.size(), "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
  return text.data();
}

std::uint64_t store::used_bytes() const {
  const folder_lock lock(folder_);
  return bytes_in(folder_);
}

bool store::add(const std::map<std::string, std::string_view>& contents,
                std::uint64_t max_bytes) const {
  const folder_lock lock(folder_);
  auto missing = contents;
  std::erase_if(missing, [&](const auto& file) { return fs::exists(folder_ / file.first); });
  std::uint64_t bytes = bytes_in(folder_);
  for (const auto& [name, content] : missing) bytes += content.size();
  if (missing.empty()) return true;
  if (bytes > max_bytes) return false;
  write_whole(folder_ / size_file, std::to_string(bytes));
  for (const auto& [name, content] : missing) write_whole(folder_ / name, content);
  return true;
}

std::optional<std::string> store::find(const std::string& name) const {
  return read_file(folder_ / name);
}

}  // namespace clgauge::record::layer
