#include "support/known_failures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

/// A stray `|`, or a sentence whose first word is taken for the pattern, would excuse every row.
row_pattern checked_pattern(const std::string& text) {
  row_pattern pattern(text);
  const bool is_short_word = row_pattern("^[A-Za-z]{1,2}$").matches(text);
  if (text == ".*" || !(is_short_word || pattern.matches("") || pattern.matches(name_suffix))) {
    return pattern;
  }
  throw usage_error(fmt::format(
      "the pattern '{}' would excuse nearly every row; start the line with a pattern such as "
      "^sort/boost/, or with # for a comment",
      text));
}

}  // namespace

known_failures::known_failures(const std::filesystem::path& file) {
  constexpr std::size_t max_bytes = std::size_t{1} << 20;
  std::size_t line_number = 0;
  for (const std::string& line : split(read_text_file(file, max_bytes), '\n')) {
    ++line_number;
    if (line.find('\r') != std::string::npos) {
      throw usage_error(file.string() + " ends its lines with CR alone; save it with LF or CRLF");
    }
    if (line.empty() || line.front() == '#') continue;
    const std::string place = fmt::format("{}:{}", file.string(), line_number);
    try {
      const auto pattern_end = line.find_first_of(" \t");
      const auto reason_start = line.find_first_not_of(" \t#", std::min(pattern_end, line.size()));
      if (reason_start == std::string::npos) {
        throw usage_error(fmt::format("'{}' needs a reason after it, behind a plain space", line));
      }
      entries_.push_back(
          {checked_pattern(line.substr(0, pattern_end)), line.substr(reason_start), place});
    } catch (const usage_error& error) {
      throw usage_error(place + ": " + error.what());
    }
  }
}

const known_failures::entry* known_failures::entry_for(const std::string& row_name) const {
  const auto found = std::ranges::find_if(
      entries_, [&](const entry& line) { return line.pattern.matches(row_name); });
  return found == entries_.end() ? nullptr : &*found;
}

std::optional<std::string> known_failures::reason_for(const std::string& row_name) const {
  const entry* line = entry_for(row_name);
  return line == nullptr ? std::nullopt : std::optional(line->reason);
}

std::vector<std::string> known_failures::tally(const std::vector<std::string>& failed_rows) const {
  std::map<const entry*, std::size_t> counts;
  for (const std::string& name : failed_rows) ++counts[entry_for(name)];
  std::vector<std::string> sentences;
  for (const entry& line : entries_) {
    const std::size_t count = counts[&line];
    sentences.push_back(fmt::format("{}: {} excused {} row{}", line.place, line.pattern.text(),
                                    count, count == 1 ? "" : "s"));
  }
  return sentences;
}

}  // namespace clgauge
