#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/rows/suite_options.hpp"
#include "support/files.hpp"

namespace clgauge::verify {

/// The file that --gtest_output names. GoogleTest ignores a write that fails, so it gets a file in
/// memory instead, which is then saved whole or not at all.
class report_file {
 public:
  /// Redirects the flag in `library_flags`. Throws usage_error if the file cannot be written.
  report_file(const suite_options& suite, std::vector<std::string>& library_flags);

  /// Throws usage_error.
  void save() const;

 private:
  std::optional<output_file> file_;
  std::string draft_;
};

}  // namespace clgauge::verify
