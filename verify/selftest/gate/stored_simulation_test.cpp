// perf_gate compare on seeded, made-up times: how often the verdicts are wrong.

#include <gtest/gtest.h>

#include "gate/verdicts/judge.hpp"
#include "simulated_noise.hpp"
#include "support/errors.hpp"

namespace clgauge::gate {
namespace {

/// The spreads are those of the ratio between two runs.
struct stored_scenario {
  int rows;
  int files;
  double own_spread;         ///< Of each row by itself.
  double shared_spread = 0;  ///< Of the whole machine, which moves all rows of a run alike.
  double scale = 1;
  std::optional<double> repetition_spread{};
};

void add_run(side& runs, const stored_scenario& given, double scale, std::mt19937& random) {
  const double machine = simulated_process(scale, normal, given.shared_spread, random).seconds;
  for (int row = 0; row < given.rows; ++row) {
    runs.rows[std::to_string(row)].add_sample(
        simulated_process(machine, normal, given.own_spread, random), given.repetition_spread);
  }
}

/// How many of 1,000 gates end with each exit status.
std::array<int, 3> gates_by_status(const stored_scenario& given) {
  std::mt19937 random(1);
  std::array<int, 3> counts{};
  for (int gate = 0; gate < 1000; ++gate) {
    both_sides sides;
    for (int file = 0; file < given.files; ++file) {
      add_run(sides.baseline, given, 1, random);
      add_run(sides.candidate, given, given.scale, random);
    }
    ++counts.at(judge(sides, unpaired_method(0.05), {}).exit_status());
  }
  return counts;
}

TEST(simulated_compare, raises_under_one_false_alarm_in_100_gates) {
  for (const int files : {1, 2, 3, 5, 20}) {
    EXPECT_LT(gates_by_status({6, files, files < 3 ? 0.10 : 0.20})[exit_failed], 10) << files;
  }
}

TEST(simulated_compare, passes_99_times_in_100_while_the_whole_machine_moves) {
  for (const int files : {1, 3}) {
    EXPECT_GE(gates_by_status({24, files, 0.04, 0.045, 1, 0.02})[exit_passed], 990) << files;
  }
}

TEST(simulated_compare, catches_fifteen_percent_with_five_files_a_side) {
  EXPECT_GE(gates_by_status({1, 5, 0.04, 0, 1.15})[exit_failed], 950);
}

TEST(simulated_compare, seldom_passes_one_file_whose_noisy_rows_are_all_30_percent_slower) {
  EXPECT_LE(gates_by_status({24, 1, 0.04, 0.045, 1.3, 0.08})[exit_passed], 50);
}

}  // namespace
}  // namespace clgauge::gate
