#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "support/row_pattern.hpp"

namespace clgauge {

/// Rows whose failure does not change the exit status. Each line of the file holds a row pattern,
/// blanks and a reason; empty lines and lines that start with '#' are ignored.
class known_failures {
 public:
  known_failures() = default;

  /// Throws usage_error, naming the file and line, if the file is unreadable or malformed, or if
  /// a pattern is so wide that it must be a mistake.
  explicit known_failures(const std::filesystem::path& file);

  std::optional<std::string> reason_for(const std::string& row_name) const;

  /// For each line of the file, a sentence that says how many of `failed_rows` it excused.
  std::vector<std::string> tally(const std::vector<std::string>& failed_rows) const;

 private:
  struct entry {
    row_pattern pattern;
    std::string reason;
    std::string place;  ///< File and line.
  };
  const entry* entry_for(const std::string& row_name) const;

  std::vector<entry> entries_;
};

}  // namespace clgauge
