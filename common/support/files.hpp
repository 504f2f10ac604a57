#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace clgauge {

/// The file's text without a UTF-8 byte-order mark. Throws usage_error, naming the file, if it is
/// unreadable, is not text or holds more than `max_bytes`.
std::string read_text_file(const std::filesystem::path& path, std::size_t max_bytes);

/// Throws usage_error if the path is a pipe or a device. For a file that each worker reads anew,
/// where the second reader would wait for ever.
void expect_no_stream(const std::filesystem::path& path);

/// Whether `stream` is a pipe whose reader has gone, as `head` does.
bool has_lost_its_reader(std::FILE* stream);

/// Whether two paths name one file, which need not exist yet.
bool is_same_file(const std::filesystem::path& first, const std::filesystem::path& second);

/// A file to be written later, whole or not at all: what it holds now survives a failed run.
class output_file {
 public:
  /// Throws usage_error if the path cannot be written, so that no run is wasted.
  explicit output_file(std::filesystem::path path);

  /// Throws usage_error on failure.
  void write(std::string_view content) const;

  /// Whether it is a pipe or a device, such as /dev/stdout, beside which no file can be made.
  bool is_stream() const;

 private:
  std::filesystem::path path_;
};

/// Keeps what a run has finished in FILE.partial until FILE is written, for a run that is killed.
/// If an earlier run has left that name, it takes FILE.partial.2, and so on.
class partial_file {
 public:
  /// Throws usage_error if `final_path` cannot be written.
  explicit partial_file(const std::filesystem::path& final_path)
      : final_(final_path), final_path_(final_path) {}

  /// The name, which it takes at the first call. Empty if no file can be made beside FILE.
  const std::filesystem::path& claim();
  void remove();

  /// Writes FILE, and then removes this file. Throws usage_error, which names this one if it stays.
  void finish(std::string_view content);

 private:
  output_file final_;
  std::filesystem::path final_path_;
  std::filesystem::path path_;
};

}  // namespace clgauge
