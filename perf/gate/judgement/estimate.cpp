#include "gate/judgement/estimate.hpp"

#include <algorithm>

#include "gate/judgement/statistics.hpp"

namespace clgauge::gate {
namespace {

/// Below this, as with fewer than three runs a side, a measured spread says next to nothing.
constexpr std::size_t min_degrees_of_freedom = 4;

// A row whose repetitions scatter also moves more from one process to the next, and from one minute
// to the next. The factors were fitted to the runs that docs/gate-method.md describes.
constexpr double process_spread_per_repetition_spread = 1.5;
constexpr double drift_per_repetition_spread = 2.5;
constexpr double max_drift_per_noise = 1.5;

std::vector<double> log_seconds(const times& processes) {
  std::vector<double> logs;
  logs.reserve(processes.size());
  for (const process_time& time : processes) logs.push_back(std::log(time.seconds));
  return logs;
}

double assumed_variance(const times& processes, double noise) {
  std::vector<double> variances;
  variances.reserve(processes.size());
  for (const process_time& time : processes) {
    const double spread = std::max(
        noise, process_spread_per_repetition_spread * time.repetition_spread.value_or(noise));
    variances.push_back(spread * spread);
  }
  return mean(variances);
}

/// How far the machine may have moved between the sides. All runs of a side can share that, so
/// they neither show it nor average it away.
double possible_drift(const times& baseline, const times& candidate, double process_variance,
                      double noise) {
  std::vector<double> variances;
  for (const times* processes : {&baseline, &candidate}) {
    for (const process_time& time : *processes) {
      const std::optional<double> spread = time.repetition_spread;
      variances.push_back(spread ? *spread * *spread : process_variance);
    }
  }
  return std::min(drift_per_repetition_spread * std::sqrt(mean(variances)),
                  max_drift_per_noise * noise);
}

}  // namespace

double typical_seconds(const times& processes) { return std::exp(mean(log_seconds(processes))); }

estimate estimate_paired(const times& baseline, const times& candidate, double alpha) {
  std::vector<double> log_ratios = log_seconds(candidate);
  for (std::size_t pair = 0; pair < log_ratios.size(); ++pair) {
    log_ratios[pair] -= std::log(baseline.at(pair).seconds);
  }
  const auto half_width_with = [alpha, spread = standard_deviation(log_ratios)](std::size_t pairs) {
    const double critical = sequential_critical_value(alpha, pairs);
    return std::isinf(critical) ? critical
                                : critical * spread / std::sqrt(static_cast<double>(pairs));
  };
  return {mean(log_ratios), half_width_with(log_ratios.size()), false, half_width_with};
}

estimate estimate_unpaired(const times& baseline, const times& candidate, double alpha,
                           double noise) {
  const std::vector<double> before = log_seconds(baseline);
  const std::vector<double> after = log_seconds(candidate);
  const std::size_t freedom = before.size() + after.size() - 2;
  const double measured = (sum_of_squares(before) + sum_of_squares(after)) /
                          static_cast<double>(std::max<std::size_t>(freedom, 1));
  const bool assumed = freedom < min_degrees_of_freedom;
  const auto variance_of = [&](const times& processes) {
    return assumed ? std::max(measured, assumed_variance(processes, noise)) : measured;
  };
  const double before_variance = variance_of(baseline);
  const double after_variance = variance_of(candidate);
  const double drift = possible_drift(baseline, candidate, measured, noise);
  const auto half_width = [=](std::size_t before_runs, std::size_t after_runs) {
    const std::size_t degrees = before_runs + after_runs - 2;
    const double critical = degrees < min_degrees_of_freedom
                                ? normal_critical_value(alpha)
                                : student_critical_value(alpha, degrees);
    return std::max(drift, critical * std::sqrt(before_variance / static_cast<double>(before_runs) +
                                                after_variance / static_cast<double>(after_runs)));
  };
  return {mean(after) - mean(before), half_width(before.size(), after.size()), assumed,
          [=](std::size_t runs) { return half_width(runs, runs); }};
}

}  // namespace clgauge::gate
