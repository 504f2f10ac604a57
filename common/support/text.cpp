#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <cctype>
#include <initializer_list>

namespace clgauge {
namespace {

std::string scaled(double value, double step, std::initializer_list<const char*> units) {
  const auto* unit = units.begin();
  for (; value >= 999.5 && unit + 1 != units.end(); ++unit) value /= step;
  const int decimals = value < 9.995 ? 2 : value < 99.95 ? 1 : 0;
  return fmt::format("{:.{}f} {}", value, decimals, *unit);
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string lower_case(std::string_view text) { return boost::to_lower_copy(std::string(text)); }

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> pieces;
  boost::split(pieces, text, [=](char letter) { return letter == separator; });
  for (std::string& piece : pieces) piece = std::string(trim(piece));
  return pieces;
}

std::string first_error(std::string_view output) {
  const std::vector<std::string> lines = split(output, '\n');
  const auto error = std::ranges::find_if(lines, [](auto& line) { return line.contains("error"); });
  return error == lines.end() ? lines.at(0) : *error;
}

std::string shell_quote(std::string_view word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-+=/.,:@%").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), is_plain)) return std::string(word);
  return "'" + boost::replace_all_copy(std::string(word), "'", "'\\''") + "'";
}

std::string format_seconds(double seconds) {
  return scaled(seconds * 1e9, 1000, {"ns", "us", "ms", "s"});
}

std::string format_bytes(double bytes) {
  return scaled(bytes, 1024, {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"});
}

std::vector<std::string> identifiers_in(std::string line) {
  std::ranges::replace_if(
      line, [](unsigned char each) { return std::isalnum(each) == 0 && each != '_'; }, ' ');
  std::vector<std::string> words = split(line, ' ');
  std::erase_if(words, [](const std::string& word) {
    return word.empty() || std::isdigit(static_cast<unsigned char>(word[0])) != 0;
  });
  return words;
}

}  // namespace clgauge
