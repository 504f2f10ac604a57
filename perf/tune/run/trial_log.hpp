#pragma once

#include <filesystem>

#include "tune/run/contest.hpp"

namespace clgauge::tune {

/// Keeps a contest's trials in the user's cache folder as they end, so that a later run resumes.
/// Each implementation has a file, with a line of JSON for each trial. The file is named after all
/// that a time depends on, so nothing is resumed once the source, device or driver has changed.
class trial_log {
 public:
  /// Adds the earlier trials to `resumed`, or with `restarts` forgets them. `context` is the
  /// suite's. If the files cannot be written, it says so on stderr and the run goes on.
  trial_log(contest& resumed, const json& context, bool restarts);

  /// A later entry for a configuration replaces an earlier one.
  void add(const trial& tried);

 private:
  const contest& contest_;
  std::vector<std::filesystem::path> paths_;
  bool has_warned_ = false;
};

}  // namespace clgauge::tune
