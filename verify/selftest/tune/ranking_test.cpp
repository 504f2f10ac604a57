#include "tune/run/ranking.hpp"

#include <gtest/gtest.h>

namespace clgauge::tune {
namespace {

/// A process for each of `seconds`, in which trial 0 takes 1 s and trial 1 takes that long.
ranking rank_two(const std::vector<double>& seconds, std::optional<std::size_t> start) {
  std::vector<process_rounds> processes;
  processes.reserve(seconds.size());
  for (const double each : seconds)
    processes.push_back({comparison::round{{0, {1, 1.0}}, {1, {1, each}}}});
  return rank(processes, {0, 1}, start);
}

TEST(ranking, a_lead_within_the_noise_is_a_tie_which_the_start_wins) {
  const ranking open = rank_two({0.8, 1.1, 0.95}, std::nullopt);
  EXPECT_EQ(open.winner, 1);
  EXPECT_TRUE(ties(open.rivals.at(0)));
  EXPECT_FALSE(is_settled(open));
  EXPECT_EQ(rank_two({0.8, 1.1, 0.95}, 0).winner, 0);
}

TEST(ranking, a_steady_lead_beats_the_start) {
  const ranking clear = rank_two({0.95, 0.951, 0.949}, 0);
  EXPECT_EQ(clear.winner, 1);
  EXPECT_FALSE(ties(clear.rivals.at(0)));
  EXPECT_TRUE(is_settled(clear));
  EXPECT_NEAR(clear.rivals.at(0).slower_by.value, 1 / 0.95 - 1, 1e-4);
}

TEST(ranking, a_steady_lead_wins_where_a_larger_one_only_ties_with_the_start) {
  std::vector<process_rounds> processes;
  for (const double unsteady : {0.5, 1.2, 0.7}) {
    processes.push_back({comparison::round{{0, {1, 1.0}}, {1, {1, unsteady}}, {2, {1, 0.9}}}});
  }
  EXPECT_EQ(rank(processes, {0, 1, 2}, 0).winner, 2);
}

}  // namespace
}  // namespace clgauge::tune
