#include <gtest/gtest.h>

#include <cmath>

#include "clgauge/element_type.hpp"

namespace clgauge {
namespace {

half half_with_bits(unsigned bits) {
  half value{};
  value.bits = static_cast<uint16_t>(bits);
  return value;
}

TEST(half, has_the_values_of_ieee_754) {
  EXPECT_EQ(+half_with_bits(0x3C00), 1.0F);
  EXPECT_EQ(+half_with_bits(0xC100), -2.5F);
  EXPECT_EQ(+half_with_bits(0x7BFF), 65504.0F);
  EXPECT_EQ(+half_with_bits(0x0001), 0x1p-24F);
  EXPECT_EQ(half(65520).bits, 0x7C00);
  EXPECT_EQ(half(-0.0).bits, 0x8000);
  EXPECT_TRUE(std::isnan(+half(NAN)));
}

TEST(half, rounds_to_the_nearest_and_ties_to_even) {
  for (unsigned bits = 0; bits < 0x7BFF; ++bits) {
    const double value = +half_with_bits(bits);
    const double midpoint = (value + +half_with_bits(bits + 1)) / 2;
    ASSERT_EQ(half(value).bits, bits);
    ASSERT_EQ(half(std::nextafter(midpoint, 0)).bits, bits);
    ASSERT_EQ(half(midpoint).bits, bits + bits % 2);
    ASSERT_EQ(half(-std::nextafter(midpoint, INFINITY)).bits, 0x8000 + bits + 1);
  }
}

}  // namespace
}  // namespace clgauge
