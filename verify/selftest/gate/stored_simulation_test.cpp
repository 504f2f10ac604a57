// perf_gate compare on seeded, made-up times: how often the verdicts are wrong.

#include <gtest/gtest.h>

#include "gate/verdicts/verdict.hpp"
#include "simulated_noise.hpp"

namespace clgauge::gate {
namespace {

/// Of 1,000 gates with `rows` rows each, those in which a row is slower.
int red_gates(int rows, int files, double spread, double scale) {
  std::mt19937 random(1);
  int red = 0;
  for (int gate = 0; gate < 1000; ++gate) {
    bool is_red = false;
    for (int row = 0; row < rows; ++row) {
      row_result baseline;
      row_result candidate;
      for (int file = 0; file < files; ++file) {
        baseline.add_sample(simulated_process(1, normal, spread, random));
        candidate.add_sample(simulated_process(scale, normal, spread, random));
      }
      const estimate change = unpaired_estimator(0.05)(baseline, candidate, 0.01 / 6);
      is_red |= classify(change, 0.05) == verdict::slower;
    }
    red += is_red ? 1 : 0;
  }
  return red;
}

TEST(simulated_compare, raises_under_one_false_alarm_in_100_gates) {
  for (const int files : {1, 2, 3, 5, 20}) {
    EXPECT_LT(red_gates(6, files, files < 3 ? 0.10 : 0.20, 1), 10) << files;
  }
}

TEST(simulated_compare, catches_fifteen_percent_with_five_files_a_side) {
  EXPECT_GE(red_gates(1, 5, 0.04, 1.15), 950);
}

}  // namespace
}  // namespace clgauge::gate
