#include "clgauge/support/known_failures.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clgauge/support/errors.hpp"
#include "clgauge/support/files.hpp"
#include "clgauge/support/text.hpp"

namespace clgauge {

known_failures::known_failures(const std::filesystem::path& file) {
  constexpr std::size_t max_bytes = std::size_t{1} << 20;
  std::size_t line_number = 0;
  for (const std::string& line : split(read_text_file(file, max_bytes), '\n')) {
    ++line_number;
    if (line.find('\r') != std::string::npos) {
      throw usage_error(file.string() + " ends its lines with CR alone; save it with LF or CRLF");
    }
    if (line.empty() || line.front() == '#') continue;
    try {
      const auto pattern_end = line.find_first_of(" \t");
      const auto reason_start = line.find_first_not_of(" \t#", std::min(pattern_end, line.size()));
      if (reason_start == std::string::npos) {
        throw usage_error(fmt::format("'{}' needs a reason after it, behind a plain space", line));
      }
      entries_.push_back({row_pattern(line.substr(0, pattern_end)), line.substr(reason_start)});
    } catch (const usage_error& error) {
      throw usage_error(fmt::format("{}:{}: {}", file.string(), line_number, error.what()));
    }
  }
}

std::optional<std::string> known_failures::reason_for(const std::string& row_name) const {
  for (const auto& [pattern, reason] : entries_) {
    if (pattern.matches(row_name)) return reason;
  }
  return std::nullopt;
}

}  // namespace clgauge
