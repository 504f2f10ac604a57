#include <algorithm>
#include <limits>

#include "gate/verdicts/critical_values.hpp"
#include "gate/verdicts/estimate.hpp"
#include "gate/verdicts/trimmed_mean.hpp"
#include "support/statistics.hpp"

namespace clgauge::gate {
namespace {

/// The other rows' noise counts for at most this many further pairs of the row itself.
constexpr std::size_t max_borrowed_pairs = 4;

/// Two-sided, so a doubling is missed once in a thousand times at most.
constexpr double worst_case_rate = 0.002;

/// The variance of a typical row's pairs, and the degrees of freedom that it counts for.
struct typical_noise {
  double variance = 0;
  std::size_t weight = 0;
};

std::vector<double> log_ratios(const row_result& baseline, const row_result& candidate) {
  std::vector<double> ratios(std::min(baseline.samples.size(), candidate.samples.size()));
  for (std::size_t pair = 0; pair < ratios.size(); ++pair) {
    ratios[pair] = std::log(candidate.samples[pair].seconds_per_call() /
                            baseline.samples[pair].seconds_per_call());
  }
  return ratios;
}

// From the first two pairs alone: whether a row has more depends on how those two fell.
typical_noise noise_of(const both_sides& sides) {
  std::vector<double> variances;
  for (const auto& [name, candidate] : sides.candidate.rows) {
    const row_result* baseline = sides.baseline.find(name);
    if (baseline == nullptr) continue;
    const std::vector<double> ratios = log_ratios(*baseline, candidate);
    if (ratios.size() >= 2) variances.push_back(std::pow(ratios[0] - ratios[1], 2) / 2);
  }
  if (variances.empty()) return {};
  // A median ignores the few noisy rows. That of a squared normal value is 0.455 of its variance.
  return {median(variances) / 0.455, std::min(max_borrowed_pairs, (variances.size() - 1) / 3)};
}

/// Pairs scatter at least as much as the rounds inside them imply, even if a few happen to agree.
double variance_within_pairs(const row_result& row) {
  std::vector<double> errors;
  for (const std::optional<double>& spread : row.spreads) {
    if (spread) errors.push_back(*spread);
  }
  return errors.empty() ? 0 : std::pow(median(errors), 2);
}

/// So many of a row's pairs at each end are strays to the interval that decides `same`.
std::size_t strays_among(std::size_t pairs) { return pairs / 5; }

estimate estimate_paired(const row_result& baseline, const row_result& candidate, double alpha,
                         typical_noise typical) {
  const std::vector<double> ratios = log_ratios(baseline, candidate);
  const auto with_borrowed_noise = [&](double variance) {
    const auto own_weight = static_cast<double>(ratios.size() - 1);
    const auto typical_weight = static_cast<double>(typical.weight);
    const double blended = (own_weight * variance + typical_weight * typical.variance) /
                           std::max(own_weight + typical_weight, 1.0);
    // Quiet neighbours never lower the variance of a row that shows itself to be noisy.
    return std::max({variance, blended, variance_within_pairs(candidate)});
  };
  const trimmed_mean trimmed = trim_ends(ratios, strays_among(ratios.size()));
  const double joint_variance = std::pow(standard_deviation(ratios), 2);
  const double own_variance = with_borrowed_noise(trimmed.variance);
  const double worst_variance = with_borrowed_noise(joint_variance);

  const auto margins_with = [=](std::size_t pairs) -> margins {
    constexpr double unbounded = std::numeric_limits<double>::infinity();
    if (pairs < 2) return {unbounded, unbounded, unbounded};
    const auto margin = [&](double critical, double variance) {
      return std::isinf(critical) ? unbounded
                                  : critical * std::sqrt(variance / static_cast<double>(pairs));
    };
    const std::size_t freedom = pairs - 1 + typical.weight;
    return {margin(sequential_critical_value(alpha, pairs), joint_variance),
            margin(student_critical_value(1 - own_confidence, freedom - 2 * strays_among(pairs)),
                   own_variance),
            margin(student_critical_value(worst_case_rate, freedom), worst_variance)};
  };
  return {mean(ratios),  trimmed.mean, margins_with(ratios.size()),
          ratios.size(), false,        margins_with};
}

}  // namespace

estimator paired_estimator(const both_sides& sides) {
  return [typical = noise_of(sides)](const row_result& baseline, const row_result& candidate,
                                     double alpha) {
    return estimate_paired(baseline, candidate, alpha, typical);
  };
}

}  // namespace clgauge::gate
