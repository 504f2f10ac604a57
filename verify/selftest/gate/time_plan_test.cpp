#include "gate/live/time_plan.hpp"

#include <gtest/gtest.h>

namespace clgauge::gate {
namespace {

const open_row suspect{"suspect", need::urgent, 3, 2};
const open_row noisy{"noisy", need::wanted, 3, 2};

TEST(time_plan, starts_nothing_that_would_end_after_a_hard_limit) {
  const time_plan plan(time_limit{10, false}, 2);
  EXPECT_TRUE(plan.has_time_for(suspect, 7));
  EXPECT_FALSE(plan.has_time_for(suspect, 9));
}

TEST(time_plan, goes_past_a_soft_limit_only_for_urgent_rows_and_not_for_ever) {
  const time_plan plan(time_limit{10, true}, 2);
  EXPECT_TRUE(plan.has_time_for(suspect, 99));
  EXPECT_FALSE(plan.has_time_for(noisy, 99));
  EXPECT_FALSE(plan.has_time_for({"hopeless", need::urgent, 100, 2}, 99));
}

TEST(time_plan, gives_scarce_time_to_suspects_first) {
  const time_plan plan(time_limit{100, false}, 2);
  EXPECT_EQ(plan.next_pair({noisy, suspect}, 0).size(), 2U);
  const std::vector<open_row> late = plan.next_pair({noisy, suspect}, 80);
  ASSERT_EQ(late.size(), 1U);
  EXPECT_EQ(late[0].name, "suspect");
  EXPECT_EQ(plan.next_pair({noisy}, 80).size(), 1U);
}

TEST(time_plan, shortens_the_rounds_to_screen_every_row_within_a_hard_limit) {
  const std::vector<open_row> rows(100, {"new", need::urgent, 0, 1});
  EXPECT_LT(2 * 100 * time_plan(time_limit{10, false}, 100).max_round_seconds(rows, 0), 10);
}

TEST(time_plan, forecasts_the_run) {
  const std::vector<open_row> rows(200, {"new", need::urgent, 0, 0.1});
  EXPECT_TRUE(
      time_plan({}, 200).forecast(rows, 0).ends_with("at most 200 s unless a row looks slower"));
  EXPECT_TRUE(time_plan(time_limit{30, false}, 200)
                  .forecast(rows, 0)
                  .starts_with("200 rows; timing each twice may take about 4"));
}

}  // namespace
}  // namespace clgauge::gate
