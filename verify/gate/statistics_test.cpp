#include <gtest/gtest.h>

#include <cmath>

#include "gate/live/rounds.hpp"
#include "gate/verdicts/critical_values.hpp"
#include "gate/verdicts/verdict.hpp"
#include "support/statistics.hpp"

namespace clgauge::gate {
namespace {

row_result row_with(const std::vector<double>& times) {
  row_result row;
  for (const double seconds : times) row.add_sample({1, seconds});
  return row;
}

TEST(statistics, summaries) {
  EXPECT_EQ(median({9, 1, 4}), 4);
  EXPECT_EQ(median({9, 1, 4, 2}), 3);
  EXPECT_DOUBLE_EQ(standard_deviation({2, 4, 9}), std::sqrt(13));
  EXPECT_DOUBLE_EQ(coefficient_of_variation({2, 4, 9}), std::sqrt(13) / 5);
  EXPECT_EQ(coefficient_of_variation({0, 0}), 0);
}

// From scipy.stats: t.isf(alpha / 2, freedom) and norm.isf(alpha / 2).
TEST(statistics, critical_values_match_scipy) {
  EXPECT_NEAR(student_critical_value(0.01, 4), 4.604094871, 1e-6);
  EXPECT_NEAR(student_critical_value(0.01 / 6, 8), 4.639790044, 1e-6);
  EXPECT_NEAR(normal_critical_value(1e-6), 4.891638476, 1e-6);
}

// From SciPy by another route: the root in x of t.pdf(x / s, n - 1) / s / t.pdf(x, n - 1) =
// 1 / alpha, where s = sqrt(1 + 4 n).
TEST(statistics, sequential_boundary_matches_a_ratio_of_densities) {
  EXPECT_NEAR(sequential_critical_value(0.01, 5), 9.732226299, 1e-6);
  EXPECT_NEAR(sequential_critical_value(0.01, 10), 5.107899598, 1e-6);
  EXPECT_NEAR(sequential_critical_value(0.01 / 6, 20), 5.162450392, 1e-6);
  EXPECT_NEAR(sequential_critical_value(0.05, 100), 3.555483177, 1e-6);
}

TEST(paired_estimate, cancels_what_a_pair_shares) {
  const estimate change = estimate_paired(row_with({1, 10, 100, 1000, 5}),
                                          row_with({1.1, 12, 130, 1100, 6}), {0.01, 0.01});
  const std::vector<double> logs{std::log(1.1), std::log(1.2), std::log(1.3), std::log(1.1),
                                 std::log(1.2)};
  EXPECT_NEAR(change.change(), std::pow(1.1 * 1.2 * 1.3 * 1.1 * 1.2, 0.2) - 1, 1e-12);
  EXPECT_NEAR(change.half_width, 9.732226299 * standard_deviation(logs) / std::sqrt(5), 1e-6);
}

TEST(paired_estimate, a_few_pairs_that_agree_perfectly_prove_nothing) {
  row_result baseline;
  row_result candidate;
  for (std::size_t pairs = 1; pairs <= 4; ++pairs) {
    baseline.add_sample({1, 1});
    candidate.add_sample({1, 2});
    const estimate change = estimate_paired(baseline, candidate, {0.01, 0.01});
    EXPECT_EQ(classify(change, 0.05), verdict::inconclusive);
    EXPECT_EQ(smallest_visible_slowdown(change, 0.05), std::nullopt);
    EXPECT_EQ(processes_to_settle(change, 0.05, pairs), 5U);
  }
}

estimate between(double lower, double upper) {
  estimate change;
  change.log_ratio = (std::log1p(upper) + std::log1p(lower)) / 2;
  change.half_width = std::log1p(upper) - change.log_ratio;
  return change;
}

TEST(verdicts, follow_the_interval_and_the_threshold) {
  EXPECT_EQ(classify(between(0.001, 0.12), 0.05), verdict::slower);
  EXPECT_EQ(classify(between(-0.001, 0.30), 0.05), verdict::inconclusive);
  EXPECT_EQ(classify(between(0.02, 0.06), 0.05), verdict::inconclusive);
  EXPECT_EQ(classify(between(0.02, 0.049), 0.05), verdict::same);
  EXPECT_EQ(classify(between(-0.04, -0.02), 0.05), verdict::same);
  EXPECT_EQ(classify(between(-0.12, -0.001), 0.05), verdict::faster);
}

TEST(verdicts, a_row_that_looks_faster_is_measured_further) {
  EXPECT_EQ(classify(between(-0.5, 0.01), 0.05), verdict::same);
  EXPECT_FALSE(is_settled(between(-0.5, 0.01), 0.05));
  EXPECT_TRUE(is_settled(between(-0.05, 0.01), 0.05));
}

TEST(paired_bursts, disturbed_rounds_drop_out) {
  const auto [baseline, candidate] = summarize_rounds({{{{2, 2.0}, {1, 1.1}}},
                                                       {{{1, 50.0}, {1, 1.1}}},
                                                       {{{1, 4.0}, {2, 8.8}}},
                                                       {{{1, 1.0}, {1, 70.0}}}});
  EXPECT_DOUBLE_EQ(baseline.seconds_per_call(), 2.0);
  EXPECT_DOUBLE_EQ(candidate.seconds_per_call(), 2.2);
}

TEST(paired_bursts, converge_by_their_scatter_whichever_side_is_ahead) {
  const auto rounds = [](std::size_t count, double ratio, double scatter) {
    std::vector<burst_round> made;
    while (made.size() < count) {
      made.push_back({{{1, 1.0}, {1, ratio * (made.size() % 2 == 0 ? 1 : 1 + scatter)}}});
    }
    return made;
  };
  for (const double ratio : {0.5, 1.0, 2.0}) {
    EXPECT_FALSE(have_converged(rounds(7, ratio, 0)));
    EXPECT_TRUE(have_converged(rounds(8, ratio, 0.005)));
    EXPECT_FALSE(have_converged(rounds(8, ratio, 0.01)));
    EXPECT_TRUE(have_converged(rounds(16, ratio, 0.01)));
  }
}

}  // namespace
}  // namespace clgauge::gate
