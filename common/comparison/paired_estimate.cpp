#include "comparison/paired_estimate.hpp"

#include <algorithm>
#include <ranges>

#include "comparison/critical_values.hpp"
#include "comparison/stopping_rule.hpp"
#include "support/statistics.hpp"

namespace clgauge::comparison {
namespace {

/// The other rows' noise counts for at most this many further pairs of the row itself.
constexpr std::size_t max_borrowed_pairs = 4;

/// Pairs scatter at least as much as the rounds inside them imply, even if a few happen to agree.
double variance_within_pairs(const paired_samples& samples) {
  std::vector<double> errors;
  for (const paired_sample& sample : samples) {
    if (sample.error) errors.push_back(*sample.error);
  }
  return errors.empty() ? 0 : std::pow(median(errors), 2);
}

/// So many of a row's pairs at each end are strays to the interval that decides `same`.
std::size_t strays_among(std::size_t pairs) { return pairs / 5; }

bounded_change median_change(std::vector<double> ratios, double alpha) {
  std::ranges::sort(ratios);
  const double value = std::expm1(median(ratios));
  const std::optional<std::size_t> outside = sequential_sign_allowance(alpha, ratios.size());
  if (!outside) return {value};
  return {value, std::expm1(ratios[*outside]), std::expm1(ratios[ratios.size() - 1 - *outside])};
}

}  // namespace

// From the first two pairs alone: whether a row has more depends on how those two fell.
typical_noise noise_of(const std::vector<paired_samples>& rows) {
  std::vector<double> variances;
  for (const paired_samples& row : rows) {
    if (row.size() >= 2) variances.push_back(std::pow(row[0].log_ratio - row[1].log_ratio, 2) / 2);
  }
  if (variances.empty()) return {};
  // A median ignores the few noisy rows. That of a squared normal value is 0.455 of its variance.
  return {median(variances) / 0.455, std::min(max_borrowed_pairs, (variances.size() - 1) / 3)};
}

estimate estimate_paired(const paired_samples& samples, double alpha, typical_noise typical) {
  const auto ratios =
      samples | std::views::transform(&paired_sample::log_ratio) | std::ranges::to<std::vector>();
  const auto with_borrowed_noise = [&](double variance) {
    const auto own_weight = static_cast<double>(ratios.size() - 1);
    const auto typical_weight = static_cast<double>(typical.weight);
    const double blended = (own_weight * variance + typical_weight * typical.variance) /
                           std::max(own_weight + typical_weight, 1.0);
    // Quiet neighbours never lower the variance of a row that shows itself to be noisy.
    return std::max({variance, blended, variance_within_pairs(samples)});
  };
  const trimmed_mean trimmed = trim_ends(ratios, strays_among(ratios.size()));
  const double plain_variance = std::pow(standard_deviation(ratios), 2);
  const double own_variance = with_borrowed_noise(trimmed.variance);
  const double worst_variance = with_borrowed_noise(plain_variance);

  const auto with = [=, centre = mean(ratios)](std::size_t pairs) {
    const bounded_change unbounded{std::expm1(centre)};
    estimate result{.by_mean = unbounded,
                    .by_median = {},
                    .own = unbounded,
                    .processes = pairs,
                    .unsettled = unbounded};
    if (pairs < 2) return result;
    const auto error = [&](double variance) {
      return std::sqrt(variance / static_cast<double>(pairs));
    };
    if (const double critical = sequential_critical_value(alpha / 2, pairs);
        !std::isinf(critical)) {
      result.by_mean = bounded_change::from_log(centre, critical * error(plain_variance));
    }
    const std::size_t freedom = pairs - 1 + typical.weight;
    const bounded_change own = bounded_change::from_log(
        trimmed.mean, student_critical_value(1 - stopping_rule::own_confidence,
                                             freedom - 2 * strays_among(pairs)) *
                          error(own_variance));
    // It is widened to hold the plain mean, so that strays count if they are frequent or large.
    result.own = {unbounded.value, std::min(own.lower, unbounded.value),
                  std::max(own.upper, unbounded.value)};
    result.unsettled = result.own;
    result.worst_case =
        std::expm1(centre + student_critical_value(stopping_rule::doubling_error_rate, freedom) *
                                error(worst_variance));
    return result;
  };
  estimate result = with(ratios.size());
  result.by_median = median_change(ratios, alpha / 2);
  result.expected_with = with;
  return result;
}

}  // namespace clgauge::comparison
