#include <gtest/gtest.h>

#include <cmath>

#include "comparison/blame.hpp"
#include "comparison/critical_values.hpp"
#include "comparison/rounds.hpp"
#include "gate/verdicts/judge.hpp"
#include "support/errors.hpp"
#include "support/statistics.hpp"

namespace clgauge::gate {
namespace {

using namespace comparison;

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

/// With a baseline of one second in every pair.
void add_row(both_sides& sides, const std::string& name, const std::vector<double>& ratios) {
  sides.baseline.rows[name] = row_with(std::vector<double>(ratios.size(), 1));
  sides.candidate.rows[name] = row_with(ratios);
}

estimate estimate_row(const both_sides& sides, const std::string& name) {
  return paired_estimator(sides)(sides.baseline.rows.at(name), sides.candidate.rows.at(name), 0.01);
}

// By another route: the Krichevsky-Trofimov probability of the signs, in exact fractions.
TEST(statistics, sign_allowance_matches_exact_arithmetic) {
  EXPECT_EQ(sequential_sign_allowance(0.005, 10), std::nullopt);
  EXPECT_EQ(sequential_sign_allowance(0.005, 11), 0U);
  EXPECT_EQ(sequential_sign_allowance(0.005, 100), 30U);
}

TEST(paired_estimate, cancels_what_a_pair_shares) {
  const estimate change = paired_estimator({})(row_with({1, 10, 100, 1000, 5}),
                                               row_with({1.1, 12, 130, 1100, 6}), 0.02);
  const std::vector<double> logs{std::log(1.1), std::log(1.2), std::log(1.3), std::log(1.1),
                                 std::log(1.2)};
  const double error = standard_deviation(logs) / std::sqrt(5);
  EXPECT_NEAR(change.by_mean.value, std::pow(1.1 * 1.2 * 1.3 * 1.1 * 1.2, 0.2) - 1, 1e-12);
  EXPECT_NEAR(std::log1p(change.by_mean.upper) - mean(logs), 9.732226299 * error, 1e-6);
  EXPECT_NEAR(std::log1p(change.worst_case) - mean(logs), 7.173182220 * error, 1e-6);
  // From SciPy: mstats.trimmed_mean_ci(logs, limits=(0.2, 0.2), alpha=0.05).
  EXPECT_NEAR(std::log1p(change.own.upper), 0.306157653, 1e-6);
}

TEST(paired_estimate, one_stray_pair_does_not_keep_a_row_open_but_many_do) {
  both_sides sides;
  add_row(sides, "one", {1.01, 0.99, 1, 1.01, 0.99, 1, 1.01, 0.99, 1, 1.4});
  EXPECT_EQ(classify(estimate_row(sides, "one"), 0.05), verdict::same);
  add_row(sides, "many", {1.01, 0.99, 1, 1.01, 0.99, 1, 1.01, 0.99, 1.4, 1.4});
  EXPECT_EQ(need_for_pairs(estimate_row(sides, "many"), 0.05), need::urgent);
}

TEST(paired_estimate, stray_pairs_do_not_hide_a_steady_slowdown) {
  std::vector<double> ratios(16, 1.1);
  ratios.insert(ratios.end(), {0.5, 1.9, 0.6, 2.1, 1.1, 1.1});
  both_sides sides;
  add_row(sides, "a", ratios);
  const estimate change = estimate_row(sides, "a");
  EXPECT_LT(change.by_mean.lower, 0);
  EXPECT_EQ(classify(change, 0.05), verdict::slower);
  EXPECT_NEAR(deciding_change(change, 0.05).value, 0.1, 1e-9);
}

TEST(paired_estimate, a_few_pairs_that_agree_perfectly_prove_no_slowdown) {
  for (std::size_t pairs = 1; pairs <= 4; ++pairs) {
    both_sides sides;
    add_row(sides, "a", std::vector<double>(pairs, 2));
    const estimate change = estimate_row(sides, "a");
    EXPECT_EQ(need_for_pairs(change, 0.05), need::urgent);
    EXPECT_EQ(smallest_visible_slowdown(change, 0.05), std::nullopt);
    EXPECT_EQ(processes_to_settle(change, 0.05), 5U);
  }
}

TEST(paired_estimate, borrows_noise_but_never_less_than_a_row_shows) {
  both_sides sides;
  add_row(sides, "quiet", {0.995, 1.005});
  EXPECT_EQ(classify(estimate_row(sides, "quiet"), 0.05), verdict::inconclusive);
  for (int other = 0; other < 20; ++other) add_row(sides, std::to_string(other), {1.005, 0.995});
  EXPECT_EQ(classify(estimate_row(sides, "quiet"), 0.05), verdict::same);

  add_row(sides, "scattered pairs", {0.97, 1.03});
  EXPECT_EQ(classify(estimate_row(sides, "scattered pairs"), 0.05), verdict::inconclusive);
  sides.candidate.rows["quiet"].spreads = {0.04, 0.04};
  EXPECT_EQ(classify(estimate_row(sides, "quiet"), 0.05), verdict::inconclusive);
}

estimate between(double lower, double upper, std::size_t pairs = 9) {
  const double margin = (std::log1p(upper) - std::log1p(lower)) / 2;
  const auto change = bounded_change::from_log(std::log1p(upper) - margin, margin);
  return {change, {change.value}, change, std::expm1(std::log1p(upper) + margin), pairs, change};
}

TEST(verdicts, follow_the_interval_and_the_threshold) {
  EXPECT_EQ(classify(between(0.001, 0.12), 0.05), verdict::slower);
  EXPECT_EQ(classify(between(-0.001, 0.30), 0.05), verdict::inconclusive);
  EXPECT_EQ(classify(between(0.02, 0.06), 0.05), verdict::inconclusive);
  EXPECT_EQ(classify(between(0.02, 0.049), 0.05), verdict::same);
  EXPECT_EQ(classify(between(-0.04, -0.02), 0.05), verdict::same);
  EXPECT_EQ(classify(between(-0.12, -0.001), 0.05), verdict::faster);
}

TEST(verdicts, a_row_that_only_looks_much_faster_is_not_called_the_same) {
  both_sides sides;
  add_row(sides, "a", {0.45, 0.5, 0.56, 0.63});
  EXPECT_EQ(classify(estimate_row(sides, "a"), 0.05), verdict::not_slower);
  EXPECT_EQ(need_for_pairs(estimate_row(sides, "a"), 0.05), need::wanted);
}

TEST(verdicts, a_run_that_ends_with_most_rows_looking_slower_is_incomplete) {
  const auto status_with = [](int slower_rows, double spread) {
    both_sides sides;
    for (int row = 0; row < 20; ++row) {
      const double scale = row < slower_rows ? 1.08 : 1;
      add_row(sides, std::to_string(row), {(1 - spread) * scale, (1 + spread) * scale});
    }
    return judge(sides, paired_method(sides), {}).exit_status();
  };
  EXPECT_EQ(status_with(14, 0.05), exit_passed);
  EXPECT_EQ(status_with(15, 0.05), exit_could_not_run);
  // Fewer are enough if each is slower by its own interval.
  EXPECT_EQ(status_with(5, 0.01), exit_passed);
  EXPECT_EQ(status_with(6, 0.01), exit_could_not_run);
}

TEST(verdicts, a_wide_threshold_still_rules_out_a_doubling) {
  EXPECT_EQ(classify(between(0, 0.8), 0.9), verdict::inconclusive);
  EXPECT_EQ(classify(between(0, 0.8), 2), verdict::same);
}

TEST(verdicts, say_which_rows_need_more_pairs) {
  EXPECT_EQ(need_for_pairs(between(-0.05, 0.01), 0.05), need::none);
  EXPECT_EQ(need_for_pairs(between(-0.5, 0.01), 0.05), need::wanted);
  EXPECT_EQ(need_for_pairs(between(-0.07, 0.01, 2), 0.05), need::wanted);
  EXPECT_EQ(need_for_pairs(between(-0.07, 0.01, 3), 0.05), need::none);
  EXPECT_EQ(need_for_pairs(between(-0.05, 0.08), 0.05), need::wanted);
  EXPECT_EQ(need_for_pairs(between(-0.05, 0.3), 0.05), need::urgent);
}

/// Repeats the candidate's times, against a baseline of one second a call.
std::vector<burst_round> rounds_of(std::size_t count, const std::vector<double>& times,
                                   std::uint64_t calls = 1) {
  std::vector<burst_round> rounds;
  const auto scale = static_cast<double>(calls);
  while (rounds.size() < count) {
    rounds.push_back({{{calls, scale}, {calls, scale * times[rounds.size() % times.size()]}}});
  }
  return rounds;
}

double ratio_of(const std::vector<burst_round>& rounds) {
  return std::exp(summarize_rounds(rounds).log_ratio);
}

TEST(rounds, a_disturbed_burst_drops_out) {
  const auto [baseline, candidate] = summarize_rounds({{{{2, 2.0}, {1, 1.1}}},
                                                       {{{1, 50.0}, {1, 1.1}}},
                                                       {{{1, 4.0}, {2, 8.8}}},
                                                       {{{1, 1.0}, {1, 70.0}}}})
                                         .samples;
  EXPECT_DOUBLE_EQ(baseline.seconds_per_call(), 2.0);
  EXPECT_DOUBLE_EQ(candidate.seconds_per_call(), 2.2);
}

TEST(rounds, a_slow_phase_of_short_calls_drops_out_on_either_side) {
  std::vector<double> times(30, 1.8);
  times.resize(40, 1.1);
  std::vector<burst_round> rounds = rounds_of(40, times, 100);
  EXPECT_NEAR(ratio_of(rounds), 1.1, 1e-9);
  for (burst_round& round : rounds) std::swap(round[0], round[1]);
  EXPECT_NEAR(ratio_of(rounds), 1 / 1.1, 1e-9);
  EXPECT_NEAR(ratio_of(rounds_of(40, times, 1)), 1.8, 1e-9);
}

TEST(rounds, a_cost_that_comes_every_other_burst_counts) {
  EXPECT_NEAR(ratio_of(rounds_of(40, {1, 4}, 100)), 2, 1e-9);
}

bool show_no_difference(const std::vector<burst_round>& rounds, double seconds, double threshold) {
  return rounds_are_enough(rounds, seconds, {threshold, /*max_seconds=*/1});
}

TEST(rounds, end_at_the_latest_by_their_time_or_count) {
  const std::vector<burst_round> unsettled = rounds_of(9, {2});
  EXPECT_FALSE(rounds_are_enough(unsettled, 0.39, {0.05, 9}));
  EXPECT_TRUE(rounds_are_enough(unsettled, 0.4, {0.05, 9}));
  EXPECT_FALSE(rounds_are_enough(unsettled, 0.69, {0.05, 9, /*set_up_seconds=*/1}));
  EXPECT_TRUE(rounds_are_enough(unsettled, 0.2, {0.05, 0.2}));
  EXPECT_TRUE(rounds_are_enough(rounds_of(100, {2}), 0, {0.05, 9}));
}

TEST(rounds, give_each_subject_one_burst_and_none_two_in_a_row) {
  for (const std::vector<std::size_t>& subjects : {std::vector{0UL, 1UL}, {4UL, 7UL, 9UL}}) {
    std::vector<std::size_t> order;
    const auto rounds = alternate(
        subjects,
        [&](std::size_t subject, std::size_t) {
          return model::sample{order.emplace_back(subject)};
        },
        [](const auto& so_far) { return so_far.size() == 50; });
    EXPECT_EQ(order.size(), 50 * subjects.size());
    EXPECT_EQ(std::ranges::adjacent_find(order), order.end());
    EXPECT_EQ(pair_up(rounds, subjects.front(), subjects.back()).size(), 50U);
  }
}

TEST(blame, only_a_contender_is_forgiven_and_only_what_may_be_chance) {
  model::row_error crash(model::status::crashed, "");
  EXPECT_FALSE(may_be_chance(crash));
  EXPECT_FALSE(may_be_chance({model::status::wrong, ""}));
  EXPECT_TRUE(may_be_chance({model::status::hung, ""}));
  crash.was_killed = true;
  EXPECT_TRUE(may_be_chance(crash));
  EXPECT_EQ(failures_to_give_up(part::contender, true), 2);
  EXPECT_EQ(failures_to_give_up(part::contender, false), 1);
  EXPECT_EQ(failures_to_give_up(part::candidate, true), 1);
}

TEST(rounds, end_early_only_if_they_agree_precisely) {
  EXPECT_TRUE(show_no_difference(rounds_of(6, {1, 1.01}), 0.05, 0.05));
  EXPECT_FALSE(show_no_difference(rounds_of(5, {1, 1.01}), 0.05, 0.05));
  EXPECT_TRUE(show_no_difference(rounds_of(2, {1, 1.01}), 0.2, 0.05));
  EXPECT_FALSE(show_no_difference(rounds_of(6, {0.95, 1.05}), 0.05, 0.05));
  EXPECT_TRUE(show_no_difference(rounds_of(99, {0.95, 1.05}), 0.05, 0.05));
  for (const double ratio : {1.04, 1 / 1.04}) {
    EXPECT_FALSE(show_no_difference(rounds_of(99, {ratio}), 0.05, 0.05));
  }
}

}  // namespace
}  // namespace clgauge::gate
