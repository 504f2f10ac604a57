// Whole gates on seeded, made-up times: how often the verdicts are wrong.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>

#include "gate/verdicts/verdict.hpp"

namespace clgauge::gate {
namespace {

constexpr int rows = 6;
constexpr double alpha = 0.01 / rows;

/// How far one process is off, in the logarithm, with a standard deviation of about one.
using noise = std::function<double(std::mt19937&)>;

double normal(std::mt19937& random) { return std::normal_distribution<>()(random); }
double heavy_tailed(std::mt19937& random) {
  return std::student_t_distribution<>(3)(random) / std::sqrt(3.0);
}
double skewed(std::mt19937& random) { return std::exponential_distribution<>()(random); }
double two_speeds(std::mt19937& random) {
  return static_cast<double>(random() % 2) * 2 + 0.1 * normal(random);
}

struct machine {
  noise shape;
  double spread_per_pair;
  std::mt19937 random{1};

  model::sample run(double scale) {
    return {1, scale * std::exp(shape(random) * spread_per_pair / std::sqrt(2.0))};
  }

  /// One row as `perf_gate run` treats it.
  verdict run_row(double scale, double threshold, int max_pairs, double row_alpha = alpha) {
    row_result baseline;
    row_result candidate;
    estimate change;
    do {
      baseline.add_sample(run(1));
      candidate.add_sample(run(scale));
      change = estimate_paired(baseline, candidate, {0.01, row_alpha});
    } while (--max_pairs > 0 && !is_settled(change, threshold));
    return classify(change, threshold);
  }

  verdict compare_row(double scale, int files) {
    row_result baseline;
    row_result candidate;
    for (int file = 0; file < files; ++file) {
      baseline.add_sample(run(1));
      candidate.add_sample(run(scale));
    }
    return classify(estimate_unpaired(baseline, candidate, {0.01, alpha}, 0.05), 0.05);
  }
};

int red_gates(int gates, int rows_per_gate, const std::function<verdict()>& judge_row) {
  int red = 0;
  for (int gate = 0; gate < gates; ++gate) {
    bool slower = false;
    for (int row = 0; row < rows_per_gate; ++row) slower |= judge_row() == verdict::slower;
    red += slower ? 1 : 0;
  }
  return red;
}

TEST(simulated_run, raises_under_one_false_alarm_in_100_gates) {
  for (const noise shape : {normal, heavy_tailed, skewed, two_speeds}) {
    machine shared{shape, 0.10};
    EXPECT_LT(red_gates(1000, rows, [&] { return shared.run_row(1, 0.05, 50); }), 10);
  }
}

TEST(simulated_run, would_raise_more_without_sharing_the_error_rate_between_rows) {
  machine shared{normal, 0.10};
  EXPECT_GT(red_gates(100, 100, [&] { return shared.run_row(1, 0.05, 30, 0.01); }), 3);
}

TEST(simulated_run, catches_ten_percent_on_a_noisy_machine) {
  for (const noise shape : {normal, heavy_tailed}) {
    machine shared{shape, 0.06};
    EXPECT_GE(red_gates(1000, 1, [&] { return shared.run_row(1.10, 0.05, 30); }), 950);
  }
}

TEST(simulated_run, catches_three_percent_on_a_quiet_machine) {
  for (const noise shape : {normal, heavy_tailed}) {
    machine quiet{shape, 0.016};
    EXPECT_GE(red_gates(1000, 1, [&] { return quiet.run_row(1.03, 0.02, 25); }), 950);
  }
}

TEST(simulated_run, hardly_ever_calls_a_slowdown_at_the_threshold_the_same) {
  machine shared{normal, 0.05};
  int passed = 0;
  for (int row = 0; row < 2000; ++row) passed += shared.run_row(1.05, 0.05, 50) == verdict::same;
  EXPECT_LE(passed, 4);
}

TEST(simulated_compare, raises_under_one_false_alarm_in_100_gates) {
  for (const int files : {1, 2, 3, 5, 20}) {
    machine shared{normal, files < 3 ? 0.10 : 0.20};
    EXPECT_LT(red_gates(3000, rows, [&] { return shared.compare_row(1, files); }), 30) << files;
  }
}

TEST(simulated_compare, catches_fifteen_percent_with_five_files_a_side) {
  machine shared{normal, 0.04};
  EXPECT_GE(red_gates(1000, 1, [&] { return shared.compare_row(1.15, 5); }), 950);
}

}  // namespace
}  // namespace clgauge::gate
