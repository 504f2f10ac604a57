#include "gate/verdicts/verdict.hpp"

#include <algorithm>

namespace clgauge::gate {
namespace {

bool is_slower(const bounded_change& change, double threshold) {
  return change.lower > 0 && change.value > threshold;
}
bool is_faster(const bounded_change& change, double threshold) {
  return change.upper < 0 && change.value < -threshold;
}

}  // namespace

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

bounded_change deciding_change(const estimate& row, double threshold) {
  if (is_slower(row.by_mean, threshold) || is_faster(row.by_mean, threshold)) return row.by_mean;
  if (is_slower(row.by_median, threshold)) return row.by_median;
  return classify(row, threshold) == verdict::inconclusive ? row.unsettled : row.own;
}

verdict classify(const estimate& row, double threshold) {
  if (is_slower(row.by_mean, threshold) || is_slower(row.by_median, threshold))
    return verdict::slower;
  if (is_faster(row.by_mean, threshold)) return verdict::faster;
  if (!(row.own.upper < threshold) || may_have_doubled(row, threshold)) {
    return verdict::inconclusive;
  }
  return row.own.value < -threshold ? verdict::not_slower : verdict::same;
}

bool may_have_doubled(const estimate& row, double threshold) {
  const double doubling = std::max(stopping_rule::doubling, threshold);
  const bool is_ruled_out = row.worst_case < doubling && row.unsettled.upper < doubling;
  return !is_ruled_out;
}

need need_for_pairs(const estimate& row, double threshold) {
  const verdict kind = classify(row, threshold);
  const double greater = std::max(row.by_mean.value, row.by_median.value);
  if (kind == verdict::inconclusive) {
    return may_have_doubled(row, threshold) || greater > threshold ? need::urgent : need::wanted;
  }
  if (kind != verdict::same && kind != verdict::not_slower) return need::none;
  // Two pairs of a noisy row often agree by chance, but seldom near zero as well.
  const bool is_screening = row.processes == stopping_rule::screening_pairs;
  return (is_screening ? row.own.lower : greater) < -threshold ? need::wanted : need::none;
}

std::optional<double> smallest_visible_slowdown(const estimate& row, double threshold) {
  const double slowdown = (1 + row.by_mean.upper) / (1 + row.by_mean.value) - 1;
  if (!std::isfinite(slowdown)) return std::nullopt;
  return std::max(threshold, slowdown);
}

std::optional<std::size_t> processes_to_settle(const estimate& row, double threshold) {
  // Steps of a tenth: the spread behind the answer is not known any better.
  for (std::size_t count = row.processes + 1; count <= max_advised_processes;
       count += 1 + count / 10) {
    if (classify(row.expected_with(count), threshold) != verdict::inconclusive) return count;
  }
  return std::nullopt;
}

}  // namespace clgauge::gate
