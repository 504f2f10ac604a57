#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "support/includes.hpp"

namespace clgauge::cases {

/// Whether perf_record has written that folder.
bool is_recording(const std::filesystem::path& folder);

/// Where a case's sources and headers come from. Members throw usage_error.
///
/// A recording holds copies under paths of its own. Given a checkout of the program, each copy is
/// replaced by the file of the same name there. A program's own text may have no known name, and is
/// then replaced by the .cl file that has the kernel, or else shares most of its lines.
class source_finder {
 public:
  /// The paths in the case start at `folder`.
  explicit source_finder(std::filesystem::path folder, std::filesystem::path checkout = {})
      : folder_(std::move(folder)), checkout_(std::move(checkout)) {}

  const std::filesystem::path& folder() const { return folder_; }

  /// Before the files of each launch.
  void look_for_kernel(std::string name) { kernel_ = std::move(name); }

  /// Its path starts at `folder`, unless it is absolute.
  source_file source(const std::string& written);
  std::optional<source_file> header(const std::filesystem::path& path);

  /// Whether there is a checkout, and the file that has the kernel has not come from it.
  bool has_missed_checkout() const;

 private:
  std::vector<std::filesystem::path> candidates_for(const source_file& copy) const;
  std::optional<source_file> new_header(const std::filesystem::path& path) const;

  /// The one version of `copy` among `candidates`, or `copy` itself if there is none.
  source_file replace(const source_file& copy, std::vector<std::filesystem::path> candidates);

  std::filesystem::path folder_;
  std::filesystem::path checkout_;
  std::string kernel_;
  std::vector<std::filesystem::path> sources_;  ///< The canonical paths of their copies.
  std::vector<std::filesystem::path> folders_of_sources_;
  std::set<std::filesystem::path> found_headers_;  ///< Their names, without folders.

  // The texts of the copies, joined.
  std::string replaced_;
  std::string kept_;
};

}  // namespace clgauge::cases
