#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "support/shell.hpp"

namespace clgauge::gate {

/// The lines that `git ARGUMENTS` prints in `folder`. Throws usage_error if it fails, and
/// `worker::interrupted` after a signal.
std::vector<std::string> git(const std::filesystem::path& folder,
                             const std::vector<std::string>& arguments);

/// A temporary clone, so that the user's work tree, branches and bisection stay as they are.
class checkout {
 public:
  explicit checkout(const std::filesystem::path& repository);

  const std::filesystem::path& folder() const { return folder_.path(); }

  /// Checks `commit` out, and runs the shell command there with its output on stderr. What earlier
  /// builds made is kept. Returns whether the command succeeded.
  bool build(const std::string& commit, const std::string& command) const;

 private:
  temporary_folder folder_{"perf_gate"};
};

}  // namespace clgauge::gate
