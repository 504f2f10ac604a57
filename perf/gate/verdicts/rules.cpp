#include "gate/verdicts/rules.hpp"

namespace clgauge::gate {

double threshold_for(const std::string& row_name, const rules& rules) {
  double chosen = rules.threshold;
  for (const auto& [pattern, threshold] : rules.row_thresholds) {
    if (pattern.matches(row_name)) chosen = threshold;
  }
  return chosen;
}

}  // namespace clgauge::gate
