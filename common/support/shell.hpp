#pragma once

#include <filesystem>
#include <string>

namespace clgauge {

struct shell_result {
  bool has_succeeded;
  std::string output;  ///< What it wrote to stdout.
};

/// Runs a shell command in `folder`, with no stdin. Throws usage_error if there is no shell.
shell_result run_shell(const std::filesystem::path& folder, const std::string& command);

/// A new, private folder, which is removed with this object.
class temporary_folder {
 public:
  /// Throws usage_error.
  explicit temporary_folder(const std::string& prefix);
  ~temporary_folder();
  temporary_folder(const temporary_folder&) = delete;
  temporary_folder& operator=(const temporary_folder&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace clgauge
