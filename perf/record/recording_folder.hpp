#pragma once

#include <filesystem>

namespace clgauge::record {

/// The folder that -o names, which only its owner can enter. Unfinished work lies in a subfolder,
/// which goes with this object. So does the folder itself, if it was made here and is still empty.
class recording_folder {
 public:
  /// Throws usage_error if it exists and is not empty, or cannot be made.
  explicit recording_folder(std::filesystem::path path);
  ~recording_folder();
  recording_folder(const recording_folder&) = delete;
  recording_folder& operator=(const recording_folder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path unfinished() const { return path_ / ".unfinished"; }
  std::filesystem::path journals() const { return unfinished() / "journals"; }
  std::filesystem::path store() const { return unfinished() / "store"; }

 private:
  std::filesystem::path path_;
  bool is_made_here_ = false;
};

}  // namespace clgauge::record
