#include "support/quantities.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

namespace clgauge {
namespace {

using counts = std::vector<std::int64_t>;

counts parse(const std::string& text) { return parse_integers("--sizes", text); }

std::string refusal_of(const std::string& text) {
  try {
    parse(text);
    return "accepted";
  } catch (const usage_error& error) {
    return error.what();
  }
}

TEST(sizes, take_every_documented_form) {
  EXPECT_EQ(parse("4096,1000003"), (counts{4096, 1000003}));
  EXPECT_EQ(parse("64K, 16m ,1Gi,1.5k,"), (counts{1 << 16, 1 << 24, 1 << 30, 1536}));
  EXPECT_EQ(parse("1e6,2.5E+3"), (counts{1'000'000, 2500}));
  EXPECT_EQ(parse("2^32+5,2^31 - 1,2^40"), (counts{4294967301, 2147483647, max_count}));
  EXPECT_EQ(parse("2^10..2^12,2K,3..13"), (counts{1024, 2048, 4096, 3, 6, 12}));
}

TEST(sizes, name_the_cause_of_a_refusal) {
  const std::vector<std::pair<std::string, std::string>> causes{
      {"2^40+1", "past the limit"},
      {"18446744073709551617", "past the limit"},
      {"9007199254740993-9007199254740992", "past the limit"},
      {"2^9999", "past the limit"},
      {"1e400", "expected a count"},
      {"nan", "expected a count"},
      {"0x10", "expected a count"},
      {"1 000", "expected a count"},
      {"2^", "expected a count"},
      {"1..", "expected a count"},
      {"1,000,000", "commas separate values"},
      {"10.000", "thousands"},
      {"64KB", "elements, not bytes"},
      {"1.5", "not a whole number"},
      {"8..4", "a range doubles"},
      {"0..4", "a range doubles"},
      {" , ", "empty"}};
  for (const auto& [text, cause] : causes) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, cause, refusal_of(text)) << text;
  }
}

TEST(sizes, count_the_values_of_ranges_towards_the_limit) {
  std::string ranges;
  for (int odd = 1; odd < 2000; odd += 2) ranges += fmt::format("{}..2^40,", odd);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "more than 10000 values", refusal_of(ranges));
}

TEST(sizes, are_exact_in_every_spelling) {
  std::mt19937_64 chance(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const auto power = static_cast<int>(chance() % 40);
    const std::int64_t base = std::int64_t{1} << power;
    const std::int64_t rest = static_cast<std::int64_t>(chance() >> 1) % base;
    const std::int64_t value = base + rest;
    for (const std::string& text :
         {fmt::format("{}", value), fmt::format("2^{}+{}", power, rest),
          fmt::format("2^{}-{}", power + 1, base - rest), fmt::format("{}e0", value),
          fmt::format("{}K+{}", value / 1024, value % 1024), fmt::format("{0}..{0}", value)}) {
      ASSERT_EQ(parse(text), counts{value}) << text;
    }
  }
}

TEST(sizes, are_refused_or_read_back_the_same_for_any_text) {
  const std::vector<std::string> pieces{"0", "1", "2",  "7", "40",  "64",   "4294967296", "^",
                                        "+", "-", "..", ".", ",",   "e",    "K",          "Ti",
                                        " ", "x", "B",  "9", "inf", "\xff", {'\0'},       "1e308"};
  std::mt19937_64 chance(2);
  int accepted = 0;
  for (int trial = 0; trial < 30'000; ++trial) {
    std::string text;
    for (auto left = chance() % 7; left > 0; --left) text += pieces[chance() % pieces.size()];
    if (const std::string why = refusal_of(text); why != "accepted") {
      ASSERT_TRUE(why.starts_with("--sizes=")) << why;
      continue;
    }
    ++accepted;
    const counts values = parse(text);
    std::string plain;
    for (const std::int64_t value : values) {
      ASSERT_LE(std::abs(value), max_count) << text;
      plain += fmt::format("{},", value);
    }
    ASSERT_EQ(parse(plain), values) << text;
  }
  EXPECT_GT(accepted, 1000);
}

}  // namespace
}  // namespace clgauge
