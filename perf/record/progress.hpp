#pragma once

#include <map>
#include <string>
#include <vector>

#include "record/profile/profile.hpp"
#include "record/recording_folder.hpp"

namespace clgauge::record {

/// What the results are called in the recording's folder. The program may have taken the usual
/// names for files of its own.
struct result_names {
  std::string profile{};
  std::string trace{};
  std::string data{};
  std::string sources{};
};

/// How far a recording has come. With the journals and the store, that is all which a later
/// perf_record needs to finish the folder.
struct progress {
  std::vector<std::string> flags{};
  std::vector<std::string> command{};
  std::int64_t start = 0;  ///< Of the program, by the journals' clock.

  bool has_program_ended = false;
  int exit_status = 0;
  double wall_seconds = 0;

  result_names names{};                      ///< Empty until the first result is written.
  std::map<std::string, kept_case> cases{};  ///< By `kernel_profile::identity`.

  /// Kernels of one source share its folder among the sources. These are by its files' hashes.
  std::map<std::string, std::string> source_folders{};

  /// Writes it among the unfinished work, whole or not at all. Throws usage_error.
  void save(const recording_folder& folder) const;

  /// Throws usage_error if it is unreadable, or from another release.
  static progress saved_in(const recording_folder& folder);
};

}  // namespace clgauge::record
