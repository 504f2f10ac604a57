#include "gate/flag_values.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "support/quantities.hpp"
#include "support/text.hpp"

namespace clgauge::gate {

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

std::vector<std::string> parse_suite_in_checkout(const std::string& text) {
  using boost::algorithm::replace_all_copy;
  // Splitting into words refuses bare braces, so a byte that nobody types stands in for them.
  constexpr std::string_view stand_in = "\x1f";
  std::vector<std::string> words =
      parse_command("--suite", replace_all_copy(text, checkout_placeholder, stand_in));
  for (std::string& word : words) word = replace_all_copy(word, stand_in, checkout_placeholder);
  if (text.find(checkout_placeholder) != std::string::npos) return words;
  if (words[0] == "env" || words[0].starts_with('/')) {
    throw bad_value("--suite", text,
                    "it would be the same at every commit; write {} for the checkout");
  }
  words[0] = std::string(checkout_placeholder) + "/" + words[0];
  return words;
}

std::pair<std::string, std::string> parse_range(const std::string& text) {
  const std::size_t dots = text.find("..");
  if (dots == std::string::npos) throw bad_value("the range", text, "expected GOOD..BAD");
  const auto or_head = [](const std::string& name) { return name.empty() ? "HEAD" : name; };
  return {or_head(text.substr(0, dots)), or_head(text.substr(dots + 2))};
}

}  // namespace clgauge::gate
