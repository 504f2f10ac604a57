#include "gate/verdicts/rows_together.hpp"

#include <fmt/format.h>

#include "comparison/critical_values.hpp"
#include "gate/verdicts/other_work.hpp"
#include "support/statistics.hpp"

namespace clgauge::gate {

double pooled_alpha(const both_sides& sides, const estimator& estimate_of, const rules& rules) {
  struct suspect {
    const row_result* baseline;
    const row_result* candidate;
    double threshold;
  };
  std::vector<suspect> suspects;
  for (const auto& [name, candidate] : sides.candidate.rows) {
    const row_result* baseline = sides.baseline.find(name);
    if (baseline == nullptr || baseline->samples.empty() || candidate.samples.empty()) continue;
    if (candidate.has_failed() || why_not_comparable(*baseline, candidate)) continue;
    suspects.push_back({baseline, &candidate, threshold_for(name, rules)});
  }
  // A row that is not slower at one rate is not slower at a lower one, so it never comes back.
  const double share = alpha_per_row(sides, rules);
  while (suspects.size() > 1) {
    const double alpha = share * static_cast<double>(suspects.size());
    const auto is_cleared = [&](const suspect& row) {
      return classify(estimate_of(*row.baseline, *row.candidate, alpha), row.threshold) !=
             verdict::slower;
    };
    if (std::erase_if(suspects, is_cleared) == 0) return alpha;
  }
  return share;
}

std::optional<remark> common_slowdown(const judgement& result, double per_threshold) {
  std::size_t compared = 0;
  std::vector<double> slowdowns;
  std::vector<double> clear_slowdowns;  // Each has an interval of its own that lies above zero.
  for (const judged_row& row : result.rows) {
    if (!row.change) continue;
    ++compared;
    if (row.kind == verdict::inconclusive && row.change->value > per_threshold * row.threshold) {
      slowdowns.push_back(row.change->value);
      if (row.change->lower > 0) clear_slowdowns.push_back(row.change->value);
    }
  }
  if (slowdowns.empty() || !comparison::is_clear_majority(1 - stopping_rule::own_confidence,
                                                          slowdowns.size(), compared)) {
    // Chance gives one row in forty such an interval.
    constexpr std::size_t least_rows = 6;
    constexpr std::size_t one_row_in = 10;
    if (clear_slowdowns.size() < std::max(least_rows, compared / one_row_in)) return std::nullopt;
    slowdowns = clear_slowdowns;
  }
  return remark{fmt::format("{} of {} rows look slower, typically by {:.0f}%", slowdowns.size(),
                            compared, 100 * median(slowdowns))};
}

}  // namespace clgauge::gate
