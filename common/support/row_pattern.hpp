#pragma once

#include <regex.h>

#include <memory>
#include <string>

namespace clgauge {

/// What Google Benchmark appends to each row's name. Patterns see it.
inline constexpr const char* name_suffix = "/manual_time";

/// The name as the console shows it, without `name_suffix`.
std::string short_name(const std::string& row_name);

/// A POSIX extended regular expression that may match anywhere in a row's name: the dialect of
/// `--benchmark_filter`.
class row_pattern {
 public:
  /// Throws usage_error if `text` is not a regular expression.
  explicit row_pattern(std::string text);

  bool matches(const std::string& row_name) const;
  const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::shared_ptr<regex_t> compiled_;
};

}  // namespace clgauge
