#pragma once

#include <mutex>
#include <set>

#include "record/progress.hpp"

namespace clgauge::record {

/// Where the tree of a unit lies among a case's sources.
std::filesystem::path place_of_unit(const std::filesystem::path& sources, std::size_t index);

/// What the cases of one recording share: their names, their sources, and the list of those that
/// are finished. Any thread may use it.
class case_shelf {
 public:
  case_shelf(const recording_folder& folder, progress& so_far)
      : folder_(folder), progress_(so_far) {}

  const recording_folder& folder() const { return folder_; }
  const result_names& names() const { return progress_.names; }

  /// `wanted`, changed as far as it takes to make it fit for a case, and that of no other.
  std::string reserve_name(const std::string& wanted);

  /// The folder of the snapshot's sources. One without a name is called after the first case that
  /// asks. The path is the same for a draft and for its case, so a driver that has built the one
  /// finds the other in its cache.
  std::filesystem::path name_sources(const snapshot_entry& snapshot, const std::string& case_name);

  /// Also writes them among the unfinished work, unless they are there.
  std::filesystem::path sources_of(const snapshot_entry& snapshot, const std::string& case_name);

  /// Copies such a folder to the results, unless it is there.
  void keep_sources(const std::filesystem::path& sources);

  /// What an earlier perf_record has made for the kernel, if that is all there.
  std::optional<kept_case> earlier_case(const kernel_profile& kernel);

  /// Before its files are kept, so that a process that is killed leaves no case that nothing knows
  /// of.
  void note(const kernel_profile& kernel, const kept_case& made);

 private:
  const recording_folder& folder_;
  progress& progress_;
  std::mutex mutex_;
  std::set<std::string> names_;  ///< In lower case, since a file system may ignore the case.
  std::set<std::filesystem::path> written_sources_;
};

}  // namespace clgauge::record
