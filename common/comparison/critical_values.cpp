#include "comparison/critical_values.hpp"

#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>

namespace clgauge::comparison {

double normal_critical_value(double alpha) {
  return quantile(complement(boost::math::normal(), alpha / 2));
}

double student_critical_value(double alpha, std::size_t degrees_of_freedom) {
  // Each quantile is a root search, and thousands of rows ask for the same few.
  thread_local std::map<std::pair<double, std::size_t>, double> known;
  const auto [entry, is_new] = known.try_emplace({alpha, degrees_of_freedom});
  if (is_new) {
    const boost::math::students_t distribution(static_cast<double>(degrees_of_freedom));
    entry->second = quantile(complement(distribution, alpha / 2));
  }
  return entry->second;
}

// The t statistic at which its likelihood ratio, averaged over a normal prior on the effect size,
// reaches 1 / alpha. That average is a martingale, so by Ville's inequality it ever gets there with
// probability at most alpha.
double sequential_critical_value(double alpha, std::size_t count) {
  // Effects of about two standard deviations: large changes are settled by six or seven samples.
  constexpr double prior_precision = 0.25;
  const auto n = static_cast<double>(count);
  const double weight = n + prior_precision;
  const double explained = weight * (1 - std::pow(alpha * alpha * prior_precision / weight, 1 / n));
  if (count < 2 || explained >= n) return std::numeric_limits<double>::infinity();
  return std::sqrt((n - 1) * explained / (n - explained));
}

// Likewise, with the likelihood ratio of the samples' signs against a fair coin, averaged over
// Jeffreys's prior on the coin's bias.
std::optional<std::size_t> sequential_sign_allowance(double alpha, std::size_t count) {
  const auto n = static_cast<double>(count);
  std::optional<std::size_t> allowance;
  for (std::size_t few = 0; 2 * few < count; ++few) {
    const auto k = static_cast<double>(few);
    const double log_ratio = n * std::numbers::ln2 + std::lgamma(k + 0.5) +
                             std::lgamma(n - k + 0.5) - std::lgamma(n + 1) -
                             std::log(std::numbers::pi);
    if (log_ratio < -std::log(alpha)) break;
    allowance = few;
  }
  return allowance;
}

bool is_clear_majority(double alpha, std::size_t heads, std::size_t tosses) {
  const boost::math::binomial fair_coin(static_cast<double>(tosses), 0.5);
  return cdf(fair_coin, static_cast<double>(tosses - heads)) <= alpha / 2;
}

}  // namespace clgauge::comparison
