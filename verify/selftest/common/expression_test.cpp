#include "support/expression.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "support/search_space.hpp"

namespace clgauge {
namespace {

number value_at_7(const std::string& text) {
  return expression(text).evaluate([](const std::string&) { return 7; });
}

std::string complaint_about(const std::string& text) try {
  value_at_7(text);
  return "";
} catch (const expression_error& error) {
  return error.what();
}

TEST(expression, follows_c) {
  const std::vector<std::pair<std::string, std::int64_t>> examples{
      {"1 + 2 * 3", 7},
      {"(1+2)*3", 9},
      {"n / 2", 3},
      {"-n / 2", -3},
      {"-n % 4", -3},
      {"10 - 3 - 2", 5},
      {"1 << 3 + 1", 16},
      {"n >> 1 < 4", 1},
      {"n <= 7 == n >= 8", 0},
      {"1 || 0 && 0", 1},
      {"!n", 0},
      {"(n & n - 1) == 6 && 8 | n", 1},
      {"8 | n & 1 || 0", 1},
      {"8 | n & 3", 11},
      {"n != 7 ? 1 : n > 3 ? 2 : 3", 2},
      {"min(n, 3) + max(n, 0x10)", 19},
      {"minimum + info + nan", 21},
      {"9007199254740993 + 2", 9007199254740995},
      {"n == 7 || 1 / 0", 1},
      {"n == 0 && 1 / 0", 0}};
  for (const auto& [text, value] : examples) EXPECT_EQ(value_at_7(text), number(value)) << text;
  EXPECT_EQ(value_at_7("n / 2.0"), number(3.5));
  EXPECT_EQ(value_at_7("n / 2 * 0.5f"), number(1.5));
  EXPECT_EQ(value_at_7("1e3"), number(1000.0));
}

TEST(expression, names_the_cause_of_an_error) {
  EXPECT_EQ(complaint_about("1 / (n - 7)"), "'1 / (n - 7)' divides by zero with n = 7");
  EXPECT_EQ(complaint_about("n << 62"), "'n << 62' overflows 64 bits with n = 7");
  EXPECT_EQ(complaint_about("n *"), "the expression 'n *' ends too early");
  EXPECT_EQ(complaint_about("n ^ 2"), "cannot read the expression 'n ^ 2' at '^ 2'");
  for (const char* text : {"", "n = 7", "1 < n < 5", "4 n", "min(1)", "(1", "1.5 % 2", "1e308 * 10",
                           "größe", "99999999999999999999"}) {
    EXPECT_NE(complaint_about(text), "") << text;
  }
  EXPECT_NE(complaint_about(std::string(1500, '(')), "");
}

TEST(expression, replaces_whole_names_by_their_definitions) {
  const expression replaced = expression("a * ab - a").with({{"a", expression("n + 1")}});
  EXPECT_EQ(replaced.text(), "(n + 1) * ab - (n + 1)");
  EXPECT_EQ(replaced.names(), (std::vector<std::string>{"n", "ab"}));
}

search_space::dimension one_to(const char* name, int last) {
  search_space::dimension counted{name, {}};
  for (int value = 1; value <= last; ++value) counted.values.push_back(std::to_string(value));
  return counted;
}

TEST(search_space, visits_what_nested_loops_would) {
  std::mt19937 chance(1);
  for (int trial = 0; trial < 50; ++trial) {
    const std::size_t divisor = chance() % 4 + 1;
    const std::size_t most = chance() % 30;
    const search_space space(
        {one_to("a", 4), one_to("b", 5), one_to("c", 3)},
        {fmt::format("a * c <= {}", most), fmt::format("b % {} == 0", divisor)});
    std::vector<search_space::point> expected;
    for (std::size_t all = 0; all < 60; ++all) {
      const search_space::point at{all / 15, all / 3 % 5, all % 3};
      const bool is_allowed = (at[0] + 1) * (at[2] + 1) <= most && (at[1] + 1) % divisor == 0;
      EXPECT_EQ(space.allows(at), is_allowed);
      if (is_allowed) expected.push_back(at);
    }
    std::vector<search_space::point> visited;
    space.for_each_allowed([&](const auto& at) { return !visited.emplace_back(at).empty(); });
    EXPECT_EQ(visited, expected);
  }
}

TEST(search_space, skips_what_a_constraint_forbids_as_a_whole) {
  const search_space space({one_to("a", 1000), one_to("b", 1000), one_to("c", 1000)},
                           {"a == 1000", "b == a", "12 / (c - 1) == 3"});
  search_space::point first;
  EXPECT_TRUE(space.for_each_allowed([&](const auto& at) { return (first = at).empty(); }, 3000));
  EXPECT_EQ(first, (search_space::point{999, 999, 4}));
  EXPECT_FALSE(space.for_each_allowed([](const auto&) { return true; }, 100));
}

}  // namespace
}  // namespace clgauge
