#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "support/known_failures.hpp"
#include "support/row_pattern.hpp"

namespace clgauge::gate {

struct row_threshold {
  row_pattern pattern;
  double threshold;
};

/// What the user counts as a regression. Percentages are held as fractions.
struct rules {
  double threshold = 0.05;
  std::vector<row_threshold> row_thresholds;  ///< The last that matches wins.
  double confidence = 0.99;                   ///< That all rows' intervals hold at once.
  known_failures excused;
  std::vector<row_pattern> may_be_missing;
  bool strict = false;
  bool allow_different_devices = false;
  bool allow_no_common_rows = false;

  bool allows_missing(const std::string& row_name) const {
    return std::ranges::any_of(may_be_missing, [&](auto& rows) { return rows.matches(row_name); });
  }
};

inline double threshold_for(const std::string& row_name, const rules& rules) {
  double chosen = rules.threshold;
  for (const auto& [pattern, threshold] : rules.row_thresholds) {
    if (pattern.matches(row_name)) chosen = threshold;
  }
  return chosen;
}
}  // namespace clgauge::gate
