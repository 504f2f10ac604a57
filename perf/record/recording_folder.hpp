#pragma once

#include <filesystem>
#include <string>

namespace clgauge::record {

/// The folder that -o names, which only its owner can enter. Unfinished work lies in a subfolder.
/// Nothing outside that is ever replaced or removed, since the program may write here too.
class recording_folder {
 public:
  enum class purpose { record, finish };

  /// To record, the folder must be new or empty. To finish, it must hold unfinished work, at which
  /// no other process is. Throws usage_error otherwise.
  recording_folder(std::filesystem::path path, purpose wanted);

  /// Removes the unfinished work unless that is to be kept, and then the folder itself if it was
  /// made here and is empty.
  ~recording_folder();
  recording_folder(const recording_folder&) = delete;
  recording_folder& operator=(const recording_folder&) = delete;

  static bool is_unfinished(const std::filesystem::path& path);

  void keep_unfinished_work(bool keeps) { keeps_unfinished_work_ = keeps; }
  bool keeps_unfinished_work() const { return keeps_unfinished_work_; }

  /// The shell command that finishes the folder.
  std::string finishing_command() const;

  /// `stem` and `extension`, with a number between them if the folder has that name already.
  std::string free_name(const std::string& stem, const std::string& extension = "") const;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path unfinished() const { return path_ / unfinished_name; }
  std::filesystem::path journals() const { return unfinished() / "journals"; }
  std::filesystem::path store() const { return unfinished() / "store"; }

 private:
  static constexpr const char* unfinished_name = ".unfinished";

  void create();
  void expect_program_to_have_ended() const;
  void lock();

  std::filesystem::path path_;
  int lock_descriptor_ = -1;
  bool is_made_here_ = false;
  bool keeps_unfinished_work_;
};

}  // namespace clgauge::record
