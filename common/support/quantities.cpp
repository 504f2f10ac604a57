#include "support/quantities.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <wordexp.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <map>
#include <set>

#include "support/row_pattern.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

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

constexpr const char* count_forms = "expected a count such as 4096, 64K, 1e6, 2^20 or 2^24+1";

double parse_unbounded_term(std::string_view text) {
  static const std::map<std::string, double> suffixes{
      {"", 1},       {"k", 0x1p10},  {"ki", 0x1p10}, {"m", 0x1p20}, {"mi", 0x1p20},
      {"g", 0x1p30}, {"gi", 0x1p30}, {"t", 0x1p40},  {"ti", 0x1p40}};
  const auto [number, unit] = parse_quantity(text);
  if (number < 0) throw usage_error(count_forms);
  if (unit.starts_with('^')) {
    const auto [exponent, rest] = parse_quantity(std::string_view(unit).substr(1));
    if (exponent < 0 || !rest.empty()) throw usage_error(count_forms);
    return std::pow(number, exponent);
  }
  if (unit.ends_with('b')) throw usage_error("this counts elements, not bytes; write 64K or 16M");
  if (!suffixes.contains(unit)) throw usage_error(count_forms);
  return number * suffixes.at(unit);
}

/// Doubles hold every whole number up to `max_count`, and cannot wrap around beyond it.
double within_limit(double value) {
  if (!(std::abs(value) <= max_count)) throw usage_error("it is past the limit of 2^40");
  return value;
}

double parse_term(std::string_view text) {
  if (trim(text).ends_with(".000")) {
    throw usage_error("the point may be a decimal one or separate thousands; leave it out");
  }
  return within_limit(parse_unbounded_term(text));
}

std::int64_t parse_integer(std::string_view text) {
  text = trim(text);
  if (text.size() > 1 && text[0] == '0' && text[1] >= '0' && text[1] <= '9') {
    throw usage_error("a number starts with 0; commas separate values, so write 1000000 or 1e6");
  }
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  const auto sign = text.find_first_of("+-", 1);
  double value = 0;
  if (sign == std::string_view::npos || text[sign - 1] == 'e' || text[sign - 1] == 'E') {
    value = parse_term(text) * (negative ? -1 : 1);
  } else {
    value = parse_term(text.substr(0, sign)) * (negative ? -1 : 1) +
            parse_term(text.substr(sign + 1)) * (text[sign] == '-' ? -1 : 1);
  }
  if (value != std::floor(value)) throw usage_error("it is not a whole number");
  return static_cast<std::int64_t>(within_limit(value));
}

std::vector<std::int64_t> parse_range(std::string_view text) {
  const auto dots = text.find("..");
  if (dots == std::string_view::npos) return {parse_integer(text)};
  const std::int64_t first = parse_integer(text.substr(0, dots));
  const std::int64_t last = parse_integer(text.substr(dots + 2));
  if (first < 1 || last < first) {
    throw usage_error("a range doubles from its first value, at least 1, up to its last");
  }
  std::vector<std::int64_t> values;
  for (std::int64_t value = first; value <= last; value *= 2) values.push_back(value);
  return values;
}

template <class Value>
std::vector<Value> each_once(const std::string& flag, std::vector<Value> values) {
  std::set<Value> seen;
  std::erase_if(values, [&](const Value& value) { return !seen.insert(value).second; });
  if (values.size() > max_list_length) {
    throw usage_error(fmt::format("{} has more than {} values", flag, max_list_length));
  }
  return values;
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

usage_error bad_value(const std::string& flag, const std::string& text, std::string_view cause) {
  return usage_error{fmt::format("{}={}: {}", flag, shell_quote(text), cause)};
}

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
  if (number <= 0 || number > max_count || !units.contains(unit)) {
    throw bad_value(flag, text, "expected a time above zero, such as 90, 90s or 5m");
  }
  return number * units.at(unit);
}

time_limit parse_time_limit(const std::string& text) {
  std::string_view time = trim(text);
  const bool is_soft = time.ends_with('+');
  if (is_soft) time.remove_suffix(1);
  return {parse_seconds("--time_limit", std::string(time)), is_soft};
}

std::int64_t parse_bytes(const std::string& flag, const std::string& text) {
  std::string_view size = trim(text);
  if (size.ends_with('B') || size.ends_with('b')) size.remove_suffix(1);
  return parse_positive(flag, std::string(size), max_count);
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

std::vector<std::string> parse_list(const std::string& flag, const std::string& text) {
  std::vector<std::string> values = split(text, ',');
  std::erase(values, "");
  if (values.empty()) throw bad_value(flag, text, "the list is empty");
  return each_once(flag, std::move(values));
}

std::vector<std::int64_t> parse_integers(const std::string& flag, const std::string& text) {
  std::vector<std::int64_t> values;
  for (const std::string& piece : parse_list(flag, text)) {
    try {
      for (const std::int64_t value : parse_range(piece)) values.push_back(value);
    } catch (const usage_error& error) {
      throw bad_value(flag, piece, error.what());
    }
  }
  return each_once(flag, std::move(values));
}

std::int64_t parse_positive(const std::string& flag, const std::string& text, std::int64_t most) {
  const auto values = parse_integers(flag, text);
  if (values.size() == 1 && values[0] >= 1 && values[0] <= most) return values[0];
  throw bad_value(flag, text, fmt::format("expected one number from 1 to {}", most));
}

std::string parse_choice(const std::string& flag, const std::string& text,
                         const std::vector<std::string>& choices) {
  std::string value = lower_case(trim(text));
  if (std::ranges::count(choices, value) > 0) return value;
  throw bad_value(flag, text, fmt::format("expected one of {}", fmt::join(choices, ", ")));
}

}  // namespace clgauge
