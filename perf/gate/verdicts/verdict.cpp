#include "gate/verdicts/verdict.hpp"

#include <algorithm>

namespace clgauge::gate {

std::size_t count_common_rows(const both_sides& sides) {
  return static_cast<std::size_t>(std::ranges::count_if(sides.baseline.rows, [&](const auto& row) {
    const row_result* candidate = sides.candidate.find(row.first);
    return candidate != nullptr && !candidate->is_left_out() && !row.second.is_left_out();
  }));
}

double alpha_per_row(const both_sides& sides, const rules& rules) {
  const std::size_t rows = std::max<std::size_t>(count_common_rows(sides), 1);
  return (1 - rules.confidence) / static_cast<double>(rows);
}

verdict classify(const estimate& row, double threshold) {
  if (row.change(-row.margin.joint) > 0 && row.change() > threshold) return verdict::slower;
  if (row.change(row.margin.joint) < 0 && row.change() < -threshold) return verdict::faster;
  const bool is_within = row.own_upper() < threshold && !may_have_doubled(row, threshold);
  return is_within ? verdict::same : verdict::inconclusive;
}

bool may_have_doubled(const estimate& row, double threshold) {
  return !(row.change(row.margin.worst_case) < std::max(1.0, threshold));
}

need need_for_pairs(const estimate& row, double threshold) {
  const verdict kind = classify(row, threshold);
  if (kind == verdict::inconclusive) {
    return may_have_doubled(row, threshold) || row.change() > threshold ? need::urgent
                                                                        : need::wanted;
  }
  if (kind != verdict::same) return need::none;
  // Two pairs of a noisy row often agree by chance, but seldom near zero as well.
  const double lowest = row.processes == 2 ? row.own_lower() : std::expm1(row.trimmed_log_ratio);
  return lowest < -threshold ? need::wanted : need::none;
}

std::optional<double> smallest_visible_slowdown(const estimate& row, double threshold) {
  const double slowdown = std::expm1(row.margin.joint);
  if (!std::isfinite(slowdown)) return std::nullopt;
  return std::max(threshold, slowdown);
}

std::optional<std::size_t> processes_to_settle(const estimate& row, double threshold) {
  estimate expected = row;
  // Steps of a tenth: the spread behind the answer is not known any better.
  for (std::size_t count = row.processes + 1; count <= max_advised_processes;
       count += 1 + count / 10) {
    expected.margin = row.margins_with(count);
    if (classify(expected, threshold) != verdict::inconclusive) return count;
  }
  return std::nullopt;
}

}  // namespace clgauge::gate
