#include "gate/flag_values.hpp"

#include <fmt/core.h>
#include <wordexp.h>

#include <charconv>
#include <cmath>
#include <filesystem>
#include <map>

#include "clgauge/support/errors.hpp"
#include "clgauge/support/text.hpp"

namespace clgauge::gate {
namespace {

usage_error bad_value(const std::string& flag, const std::string& text, std::string_view cause) {
  return usage_error{fmt::format("{}={}: {}", flag, shell_quote(text), cause)};
}

struct quantity {
  double number = -1;  ///< Negative if the text starts with no finite number.
  std::string unit;
};

quantity parse_quantity(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = -1;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return {std::isfinite(number) ? number : -1, lower_case(trim(text))};
}

const char* explain_wordexp(int status) {
  switch (status) {
    case WRDE_BADVAL:
      return "it uses a variable that is not set";
    case WRDE_SYNTAX:
      return "a quote or bracket is not closed";
    default:
      return "no shell runs this command, so | & ; < > ( ) { } ` and line breaks must be quoted";
  }
}

}  // namespace

double parse_percent(const std::string& flag, const std::string& text) {
  const auto [number, unit] = parse_quantity(text);
  if (number < 0 || !(unit.empty() || unit == "%")) {
    throw bad_value(flag, text, "expected a percentage such as 5% or 2.5%");
  }
  if (unit.empty() && number > 0 && number < 1) {
    throw bad_value(flag, text,
                    fmt::format("ambiguous; write {:g}% or {:g}%", 100 * number, number));
  }
  return number / 100;
}

double parse_seconds(const std::string& flag, const std::string& text) {
  static const std::map<std::string, double> units{{"", 1},   {"s", 1},    {"ms", 1e-3},
                                                   {"m", 60}, {"min", 60}, {"h", 3600}};
  const auto [number, unit] = parse_quantity(text);
  if (number <= 0 || !units.contains(unit)) {
    throw bad_value(flag, text, "expected a time above zero, such as 90, 90s or 5m");
  }
  return number * units.at(unit);
}

void add_threshold(const std::string& text, rules& rules) {
  const auto equals = text.rfind('=');
  if (equals == std::string::npos) {
    rules.threshold = parse_percent("--threshold", text);
    return;
  }
  const double threshold = parse_percent("--threshold", text.substr(equals + 1));
  rules.row_thresholds.push_back(
      {row_pattern(std::string(trim(text.substr(0, equals)))), threshold});
}

std::vector<std::string> parse_command(const std::string& flag, const std::string& text) {
  std::error_code ignored;
  // The caller's shell has already taken the quotes off a path with blanks in it.
  if (std::filesystem::is_regular_file(text, ignored)) return {text};

  wordexp_t expansion{};
  const int status = wordexp(std::string(trim(text)).c_str(), &expansion, WRDE_NOCMD | WRDE_UNDEF);
  if (status != 0) throw bad_value(flag, text, explain_wordexp(status));
  std::vector<std::string> words(expansion.we_wordv, expansion.we_wordv + expansion.we_wordc);
  wordfree(&expansion);
  if (words.empty()) throw bad_value(flag, text, "the command is empty");
  if (row_pattern("^[A-Za-z_][A-Za-z0-9_]*=").matches(words[0])) words.insert(words.begin(), "env");
  return words;
}

}  // namespace clgauge::gate
