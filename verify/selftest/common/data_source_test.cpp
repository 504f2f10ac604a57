#include "clgauge/data_source.hpp"

#include <gtest/gtest.h>

#include <functional>

namespace clgauge {
namespace {

template <class T>
std::vector<T> filled(const std::string& pattern, uint64_t seed = 1, std::size_t n = 1000) {
  std::vector<T> values(n);
  data_source{pattern, seed}.fill(std::span(values));
  return values;
}

template <class T>
class patterns : public testing::Test {};
using signed_types = testing::Types<int32_t, int64_t, float, double>;
TYPED_TEST_SUITE(patterns, signed_types, );

TYPED_TEST(patterns, are_what_their_names_say) {
  const auto negatives = [](const std::string& pattern) {
    return std::ranges::count_if(filled<TypeParam>(pattern), [](auto value) { return value < 0; });
  };
  EXPECT_NEAR(negatives("random"), 500, 60);
  EXPECT_EQ(negatives("negative"), 1000);
  EXPECT_EQ(std::ranges::count(filled<TypeParam>("random"), 0), 0);
  EXPECT_EQ(std::ranges::count(filled<TypeParam>("equal"), 7), 1000);
  auto rising = filled<TypeParam>("ascending");
  EXPECT_TRUE(std::ranges::adjacent_find(rising, std::greater_equal()) == rising.end());
  std::ranges::reverse(rising);
  EXPECT_TRUE(rising == filled<TypeParam>("descending"));
}

TEST(data_source, depends_on_the_seed_and_not_on_the_threads) {
  const auto shared_out = filled<int32_t>("random", 5, 1 << 19);
  const data_source source{"random", 5};
  for (const std::size_t index : {0, 1, (1 << 18) - 1, 1 << 18, (1 << 19) - 1}) {
    EXPECT_EQ(shared_out[index], source.random<int32_t>(index));
  }
  EXPECT_NE(filled<int32_t>("random", 5), filled<int32_t>("random", 6));
}

TEST(data_source, rises_past_the_last_whole_float_and_never_wraps) {
  for (uint64_t index = (1 << 24) - 3; index < (1 << 24) + 3; ++index) {
    EXPECT_LT(data_source::rising<float>(index), data_source::rising<float>(index + 1));
  }
  EXPECT_EQ(data_source::rising<float>(1UL << 40), std::numeric_limits<float>::max());
  EXPECT_EQ(data_source::rising<int32_t>(1UL << 32), std::numeric_limits<int32_t>::max());
}

TEST(data_source, fills_both_parts_of_complex_numbers) {
  const auto values = filled<complex64>("random");
  EXPECT_EQ(values.back().imag(), filled<float>("random", 1, 2000).back());
}

}  // namespace
}  // namespace clgauge
