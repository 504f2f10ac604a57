// perf_gate run on seeded, made-up times: how often it is wrong, and how many pairs it takes.

#include <gtest/gtest.h>

#include <algorithm>

#include "gate/verdicts/judge.hpp"
#include "simulated_noise.hpp"

namespace clgauge::gate {
namespace {

constexpr int gates = 200;
constexpr std::size_t max_pairs = 50;

/// The noise belongs to the processes alone. That is the hardest case, since rounds do not show it.
struct scenario {
  noise_shape shape;
  double spread;
  double first_row_spread;
  double first_row_scale = 1;
  int rows = 12;
  double threshold = 0.05;
};

struct totals {
  int not_passed = 0;
  int first_row_slower = 0;
  double pairs_per_row = 0;
};

/// Adds pairs for as long as the gate's rule asks for them.
both_sides measure(const scenario& given, std::mt19937& random) {
  both_sides sides;
  std::vector<std::string> open(given.rows);
  for (int row = 0; row < given.rows; ++row) open[row] = std::to_string(row);
  estimator estimate_of;
  for (std::size_t pair = 1; pair <= max_pairs && !open.empty(); ++pair) {
    for (const std::string& name : open) {
      const double spread = name == "0" ? given.first_row_spread : given.spread;
      const double scale = name == "0" ? given.first_row_scale : 1;
      sides.baseline.rows[name].add_sample(simulated_process(1, given.shape, spread, random));
      sides.candidate.rows[name].add_sample(simulated_process(scale, given.shape, spread, random));
    }
    if (pair <= 2) estimate_of = paired_estimator(sides);  // It looks at no later pairs.
    std::erase_if(open, [&](const std::string& name) {
      const estimate change =
          estimate_of(sides.baseline.rows[name], sides.candidate.rows[name], 0.01 / given.rows);
      return need_for_pairs(change, given.threshold) == need::none;
    });
  }
  return sides;
}

totals simulate(const scenario& given) {
  std::mt19937 random(1);
  rules rules;
  rules.threshold = given.threshold;
  totals sum;
  for (int gate = 0; gate < gates; ++gate) {
    const both_sides sides = measure(given, random);
    const judgement result = judge(sides, paired_method(sides), rules);
    sum.not_passed += result.exit_status() != 0 ? 1 : 0;
    for (const judged_row& row : result.rows) {
      sum.first_row_slower += row.name == "0" && row.kind == verdict::slower ? 1 : 0;
      sum.pairs_per_row += static_cast<double>(row.candidate.processes) / gates / given.rows;
    }
  }
  return sum;
}

class simulated_run : public testing::TestWithParam<noise_shape> {};

constexpr std::array shape_names{"normal", "heavy_tailed", "skewed", "two_speeds"};

INSTANTIATE_TEST_SUITE_P(noise, simulated_run,
                         testing::Values(normal, heavy_tailed, skewed, two_speeds),
                         [](const auto& shape) { return shape_names.at(shape.index); });

TEST_P(simulated_run, passes_an_unchanged_build_99_times_in_100) {
  EXPECT_LE(simulate({GetParam(), 0.10, 0.10}).not_passed, gates / 100);
  EXPECT_LE(simulate({GetParam(), 0.01, 0.15}).not_passed, gates / 100);
}

TEST_P(simulated_run, takes_under_three_pairs_a_row_on_a_quiet_machine) {
  EXPECT_LT(simulate({GetParam(), 0.015, 0.015}).pairs_per_row, 3);
}

TEST_P(simulated_run, catches_twice_the_threshold_19_times_in_20) {
  EXPECT_GE(simulate({GetParam(), 0.04, 0.04, 1.10}).first_row_slower, gates * 19 / 20);
  EXPECT_GE(simulate({GetParam(), 0.04, 0.04, 1.10, 1}).first_row_slower, gates * 19 / 20);
}

TEST_P(simulated_run, catches_it_in_one_noisy_row_among_quiet_ones) {
  // Here the two speeds differ by just the slowdown, which is the worst case for screening with two
  // pairs: one time in 16, both baselines are slow and both candidates fast.
  const int expected = GetParam() == two_speeds ? gates * 9 / 10 : gates * 19 / 20;
  EXPECT_GE(simulate({GetParam(), 0.01, 0.07, 1.10}).first_row_slower, expected);
}

TEST_P(simulated_run, catches_three_percent_at_a_threshold_of_two_9_times_in_10) {
  EXPECT_GE(simulate({GetParam(), 0.01, 0.01, 1.03, 12, 0.02}).first_row_slower, gates * 9 / 10);
}

/// One process in ten is in a slow state throughout.
double with_strays(std::mt19937& random) { return normal(random) + (random() % 10 == 0 ? 30 : 0); }

TEST(simulated_strays, neither_raise_alarms_nor_hide_a_slowdown) {
  EXPECT_LE(simulate({with_strays, 0.01, 0.01}).not_passed, gates / 100);
  EXPECT_GE(simulate({with_strays, 0.01, 0.01, 1.10}).first_row_slower, gates * 19 / 20);
  EXPECT_GE(simulate({with_strays, 0.01, 0.01, 1.03, 12, 0.02}).first_row_slower, gates * 9 / 10);
}

TEST_P(simulated_run, always_catches_a_doubling) {
  EXPECT_EQ(simulate({GetParam(), 0.01, 0.25, 2}).first_row_slower, gates);
}

}  // namespace
}  // namespace clgauge::gate
