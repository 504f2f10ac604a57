#include "gate/verdicts/rows_together.hpp"

#include <fmt/format.h>

#include "gate/verdicts/critical_values.hpp"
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
  for (const judged_row& row : result.rows) {
    if (!row.change) continue;
    ++compared;
    if (row.kind == verdict::inconclusive && row.change->value > per_threshold * row.threshold) {
      slowdowns.push_back(row.change->value);
    }
  }
  if (slowdowns.empty() || !is_clear_majority(1 - own_confidence, slowdowns.size(), compared)) {
    return std::nullopt;
  }
  return remark{fmt::format("{} of {} rows look slower, typically by {:.0f}%", slowdowns.size(),
                            compared, 100 * median(slowdowns))};
}

}  // namespace clgauge::gate
