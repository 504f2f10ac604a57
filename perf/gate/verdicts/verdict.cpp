#include "gate/verdicts/verdict.hpp"

#include <algorithm>

namespace clgauge::gate {

std::size_t count_common_rows(const both_sides& sides) {
  return static_cast<std::size_t>(std::ranges::count_if(sides.baseline.rows, [&](const auto& row) {
    const row_result* candidate = sides.candidate.find(row.first);
    return candidate != nullptr && !candidate->is_left_out() && !row.second.is_left_out();
  }));
}

error_rates error_rates_for(const both_sides& sides, const rules& rules) {
  const std::size_t rows = std::max<std::size_t>(count_common_rows(sides), 1);
  return {1 - rules.confidence, (1 - rules.confidence) / static_cast<double>(rows)};
}

verdict classify(const estimate& change, double threshold) {
  if (change.lower() > 0 && change.change() > threshold) return verdict::slower;
  if (change.upper() < 0 && change.change() < -threshold) return verdict::faster;
  return change.upper() < threshold ? verdict::same : verdict::inconclusive;
}

bool may_have_doubled(const estimate& change, double threshold) {
  return !(change.worst_case() < std::max(1.0, threshold));
}

bool is_settled(const estimate& change, double threshold) {
  const verdict kind = classify(change, threshold);
  return kind == verdict::same ? change.change() >= -threshold : kind != verdict::inconclusive;
}

std::optional<double> smallest_visible_slowdown(const estimate& change, double threshold) {
  const double slowdown = std::expm1(change.half_width);
  if (!std::isfinite(slowdown)) return std::nullopt;
  return std::max(threshold, slowdown);
}

std::optional<std::size_t> processes_to_settle(const estimate& change, double threshold,
                                               std::size_t so_far) {
  estimate expected = change;
  // Steps of a tenth: the spread behind the answer is not known any better.
  for (std::size_t count = so_far + 1; count <= max_advised_processes; count += 1 + count / 10) {
    expected.half_width = change.half_width_with(count);
    if (classify(expected, threshold) != verdict::inconclusive) return count;
  }
  return std::nullopt;
}

}  // namespace clgauge::gate
