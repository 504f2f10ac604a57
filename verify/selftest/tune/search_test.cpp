#include "tune/search/search.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <set>

namespace clgauge::tune {
namespace {

/// `count` dimensions a, b, c..., each with the values 1 to 10.
search_space cube(std::size_t count, const std::vector<std::string>& constraints) {
  std::vector<search_space::dimension> dimensions;
  for (char name = 'a'; dimensions.size() < count; ++name) {
    dimensions.push_back({{name}, {"1", "2", "3", "4", "5", "6", "7", "8", "9", "10"}});
  }
  return {dimensions, constraints};
}

/// 1 at a point that is no power of two in most dimensions, and growing away from it.
double bowl_seconds(const point& at) {
  double seconds = 1;
  for (std::size_t index = 0; index < at.size(); ++index) {
    const double apart = static_cast<double>(at[index]) - static_cast<double>(2 + index % 7);
    seconds *= 1 + 0.03 * apart * apart;
  }
  return seconds;
}

point first_of(const search_space& space) { return space.first_allowed().value_or(point()); }

double best_after(std::size_t tries, const search_space& space, std::uint64_t seed) {
  search search(space, list_allowed(space), first_of(space), seed);
  double best = INFINITY;
  for (std::size_t done = 0; done < tries; ++done) {
    const point next = search.next().value_or(point());
    EXPECT_TRUE(space.allows(next));
    search.report(next, bowl_seconds(next));
    best = std::min(best, bowl_seconds(next));
  }
  return best;
}

TEST(search, proposes_each_allowed_point_once_whether_or_not_they_are_listed) {
  const search_space space = cube(3, {"(a + b + c) % 2 == 0"});
  for (const bool is_listed : {true, false}) {
    search search(space, is_listed ? list_allowed(space) : std::nullopt, first_of(space), 1);
    std::set<point> proposed;
    while (const std::optional<point> next = search.next()) {
      EXPECT_FALSE(search.is_complete());
      EXPECT_TRUE(space.allows(*next));
      ASSERT_TRUE(proposed.insert(*next).second);
      search.report(*next, (*next)[0] == 3 ? std::nullopt : std::optional(bowl_seconds(*next)));
    }
    EXPECT_EQ(proposed.size(), 500);
    EXPECT_TRUE(search.is_complete());
  }
}

TEST(search, starts_at_the_start_and_skips_what_an_earlier_run_has_tried) {
  const search_space space = cube(1, {});
  search search(space, list_allowed(space), {4}, 1);
  for (const std::size_t value : {0, 1, 2, 3, 5, 6, 7, 8}) search.report({value}, 1);
  EXPECT_EQ(search.next(), point{4});
  EXPECT_EQ(search.next(), point{9});
  EXPECT_EQ(search.next(), std::nullopt);
  EXPECT_FALSE(search.is_complete());  // Two results are still due.
}

TEST(search, goes_on_while_nothing_has_a_result) {
  const search_space space = cube(2, {});
  search search(space, list_allowed(space), {0, 0}, 1);
  std::set<point> proposed;
  while (const std::optional<point> next = search.next()) proposed.insert(*next);
  EXPECT_EQ(proposed.size(), 100);
}

// Random tries would come this close once in fifteen runs.
TEST(search, finds_the_best_of_ten_thousand_in_a_few_tries) {
  for (const std::uint64_t seed : {1, 2, 3}) EXPECT_LT(best_after(80, cube(4, {}), seed), 1.04);
}

// Three points in a million are this close.
TEST(search, comes_close_among_a_billion_with_constraints) {
  const search_space space = cube(9, {"a * b <= 40", "(c + d) % 2 == 1"});
  EXPECT_FALSE(list_allowed(space));
  EXPECT_LT(best_after(250, space, 1), 1.13);
}

TEST(search, spreads_out_where_almost_no_random_point_is_allowed) {
  const search_space space = cube(12, {"a == b", "c == d", "e == f", "g == h", "i == j", "k == l"});
  EXPECT_LT(best_after(100, space, 1), bowl_seconds(first_of(space)) / 20);
}

}  // namespace
}  // namespace clgauge::tune
