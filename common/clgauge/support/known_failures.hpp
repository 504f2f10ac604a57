#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "clgauge/support/row_pattern.hpp"

namespace clgauge {

/// Rows whose failure does not change the exit status. Each line of the file holds a row pattern,
/// blanks and a reason; empty lines and lines that start with '#' are ignored.
class known_failures {
 public:
  known_failures() = default;

  /// Throws usage_error, naming the file and line, if the file is unreadable or malformed.
  explicit known_failures(const std::filesystem::path& file);

  std::optional<std::string> reason_for(const std::string& row_name) const;

 private:
  struct entry {
    row_pattern pattern;
    std::string reason;
  };
  std::vector<entry> entries_;
};

}  // namespace clgauge
