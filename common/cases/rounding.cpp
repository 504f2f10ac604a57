#include "cases/rounding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cases/other_data.hpp"

namespace clgauge::cases {
namespace {

double largest_of(const element_type& type, std::span<const std::byte> values) {
  const auto magnitude = [&](const element_type& lane, std::size_t at) {
    return std::abs(lane.widen(&values[at]));
  };
  return summarise(type, values.size(), magnitude).largest;
}

double absolute_for_rounding(const element_type& type, double relative,
                             std::span<const std::byte> expected, const rounded_outputs& runs) {
  // Another compiler changes many roundings inside the kernel, and these runs change only a few.
  constexpr double margin = 8;
  // Of the largest result. With floats, that is a quarter of an error of 0.1%.
  const double most_rounding = type.needs_fp64 ? 0x1p-32 : 0x1p-12;
  // A large value that moves only in its own last places must not widen the bound for small ones.
  const auto beyond_relative_part = [&](const element_type& lane, std::size_t at) {
    const double moved = std::max(lane.distance(&runs.as_is[at], &runs.on_nudged_inputs[at]),
                                  lane.distance(&runs.as_is[at], &runs.without_fusing[at]));
    return margin * moved - relative * std::abs(lane.widen(&expected[at]));
  };
  const double most = most_rounding * largest_of(type, expected);
  const double needed = summarise(type, expected.size(), beyond_relative_part).largest;
  return needed > margin * most ? 0 : std::min(needed, most);
}

double error_of_native_functions(const element_type& type, const tolerance& for_rounding,
                                 std::span<const std::byte> expected, const rounded_outputs& runs) {
  const std::span<const std::byte> precise = runs.with_precise_functions;
  for (std::size_t at = 0; at < expected.size(); at += type.size) {
    if (!for_rounding.accepts(type, &precise[at], &expected[at])) return 0;
  }
  const auto difference = [&](const element_type& lane, std::size_t at) {
    return lane.distance(&runs.as_is[at], &precise[at]);
  };
  // Of the largest result. More than that is a broken function, and not a rough one.
  constexpr double most = 0x1p-6;
  const double error = summarise(type, expected.size(), difference).largest;
  return error > most * largest_of(type, expected) ? 0 : error;
}

}  // namespace

std::string macros_for_precise_functions() {
  std::string text =
      "#undef native_recip\n#define native_recip(x) (1 / (x))\n"
      "#undef native_divide\n#define native_divide(x, y) ((x) / (y))\n";
  for (const char* name : {"cos", "exp", "exp2", "exp10", "log", "log2", "log10", "powr", "rsqrt",
                           "sin", "sqrt", "tan"}) {
    text += fmt::format("#undef native_{0}\n#define native_{0} {0}\n", name);
  }
  return text;
}

tolerance tolerance_for_rounding(const element_type& type, const tolerance& stated,
                                 std::span<const std::byte> expected, const rounded_outputs& runs) {
  tolerance fitted = stated;
  fitted.absolute =
      std::max(stated.absolute, absolute_for_rounding(type, stated.relative, expected, runs));
  fitted.absolute += error_of_native_functions(type, fitted, expected, runs);
  return fitted;
}

}  // namespace clgauge::cases
