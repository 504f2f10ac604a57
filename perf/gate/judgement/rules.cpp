#include "gate/judgement/rules.hpp"

#include <cstring>

#include "worker/protocol.hpp"

namespace clgauge::gate {

std::string short_name(const std::string& row_name) {
  if (!row_name.ends_with(name_suffix)) return row_name;
  return row_name.substr(0, row_name.size() - std::strlen(name_suffix));
}

bool selects(const row_pattern& pattern, const std::string& row_name) {
  return pattern.matches(row_name) || pattern.matches(short_name(row_name));
}

double threshold_for(const std::string& row_name, const rules& rules) {
  double chosen = rules.threshold;
  for (const auto& [pattern, threshold] : rules.row_thresholds) {
    if (selects(pattern, row_name)) chosen = threshold;
  }
  return chosen;
}

std::optional<std::string> excuse_for(const std::string& row_name, const rules& rules) {
  const auto reason = rules.excused.reason_for(row_name);
  return reason ? reason : rules.excused.reason_for(short_name(row_name));
}

}  // namespace clgauge::gate
