#include <algorithm>
#include <ranges>

#include "comparison/critical_values.hpp"
#include "comparison/paired_estimate.hpp"
#include "gate/verdicts/estimators.hpp"
#include "support/statistics.hpp"

namespace clgauge::gate {
namespace {

comparison::paired_samples paired(const row_result& baseline, const row_result& candidate) {
  comparison::paired_samples pairs(std::min(baseline.samples.size(), candidate.samples.size()));
  for (std::size_t at = 0; at < pairs.size(); ++at) {
    pairs[at] = {std::log(candidate.samples[at].seconds_per_call() /
                          baseline.samples[at].seconds_per_call()),
                 candidate.spreads[at]};
  }
  return pairs;
}

/// Below this, as with fewer than three runs a side, a measured spread says next to nothing.
constexpr std::size_t min_degrees_of_freedom = 4;

// A row whose repetitions scatter also moves more from one process to the next, and from one minute
// to the next. The factors were fitted to the runs that docs/results.md describes.
constexpr double process_spread_per_repetition_spread = 1.75;
constexpr double drift_per_repetition_spread = 2.5;
constexpr double max_drift_per_noise = 1.5;

// The spread above is generous, so that false alarms are rare. For the worst case generosity would
// refuse unchanged programs a pass, so that has factors of its own, fitted to the same runs.
constexpr double worst_case_spread_per_noise = 1.65;
constexpr double worst_case_spread_per_repetition_spread = 0.5;

/// Of the distances from the mean.
double sum_of_squares(const std::vector<double>& values) {
  return std::pow(standard_deviation(values), 2) * static_cast<double>(values.size() - 1);
}

/// Between a row's processes, going by the repetitions inside them, and at least `least` squared.
double assumed_variance(const row_result& row, double per_repetition_spread, double least,
                        double noise) {
  const auto variance = [&](const std::optional<double>& spread) {
    return std::pow(std::max(least, per_repetition_spread * spread.value_or(noise)), 2);
  };
  return mean({std::from_range, std::views::transform(row.spreads, variance)});
}

/// How far the machine may have moved between the sides. All runs of a side can share that, so
/// they neither show it nor average it away.
double possible_drift(const row_result& baseline, const row_result& candidate,
                      double process_variance, double noise) {
  std::vector<double> variances;
  for (const row_result* row : {&baseline, &candidate}) {
    for (const std::optional<double>& spread : row->spreads) {
      variances.push_back(spread ? *spread * *spread : process_variance);
    }
  }
  return std::min(drift_per_repetition_spread * std::sqrt(mean(variances)),
                  max_drift_per_noise * noise);
}

estimate estimate_unpaired(const row_result& baseline, const row_result& candidate, double alpha,
                           double noise) {
  const std::vector<double> before = baseline.log_seconds();
  const std::vector<double> after = candidate.log_seconds();
  const std::size_t freedom = before.size() + after.size() - 2;
  const double measured = (sum_of_squares(before) + sum_of_squares(after)) /
                          static_cast<double>(std::max<std::size_t>(freedom, 1));
  const bool assumed = freedom < min_degrees_of_freedom;
  const double drift = possible_drift(baseline, candidate, measured, noise);
  // Gives the half-width for any numbers of runs.
  const auto interval = [&](double rate, double per_repetition_spread, double least) {
    const auto variance_of = [&](const row_result& row) {
      if (!assumed) return measured;
      return std::max(measured, assumed_variance(row, per_repetition_spread, least, noise));
    };
    return [=, before_variance = variance_of(baseline), after_variance = variance_of(candidate)](
               std::size_t before_runs, std::size_t after_runs) {
      const std::size_t degrees = before_runs + after_runs - 2;
      const double critical = degrees < min_degrees_of_freedom
                                  ? comparison::normal_critical_value(rate)
                                  : comparison::student_critical_value(rate, degrees);
      return std::max(drift,
                      critical * std::sqrt(before_variance / static_cast<double>(before_runs) +
                                           after_variance / static_cast<double>(after_runs)));
    };
  };
  const auto half_width = interval(alpha, process_spread_per_repetition_spread, noise);
  const auto worst_case =
      interval(1 - stopping_rule::own_confidence, worst_case_spread_per_repetition_spread,
               worst_case_spread_per_noise * noise);
  const auto with = [=, log_ratio = mean(after) - mean(before)](std::size_t before_runs,
                                                                std::size_t after_runs) {
    const auto change = bounded_change::from_log(log_ratio, half_width(before_runs, after_runs));
    const auto alone = bounded_change::from_log(log_ratio, worst_case(before_runs, after_runs));
    return estimate{.by_mean = change,
                    .by_median = {},
                    .own = change,
                    .worst_case = alone.upper,
                    .processes = std::min(before_runs, after_runs),
                    .unsettled = alone,
                    .spread_is_assumed = assumed};
  };
  estimate result = with(before.size(), after.size());
  result.expected_with = [with](std::size_t runs) { return with(runs, runs); };
  return result;
}

}  // namespace

estimator paired_estimator(const both_sides& sides) {
  std::vector<comparison::paired_samples> rows;
  for (const auto& [name, candidate] : sides.candidate.rows) {
    if (const row_result* baseline = sides.baseline.find(name))
      rows.push_back(paired(*baseline, candidate));
  }
  return [typical = noise_of(rows)](const auto& baseline, const auto& candidate, double alpha) {
    return estimate_paired(paired(baseline, candidate), alpha, typical);
  };
}

estimator unpaired_estimator(double noise) { return std::bind_back(estimate_unpaired, noise); }

}  // namespace clgauge::gate
