#include "cases/rounding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace clgauge::cases {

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

/// Calls `visit(lane's type, its offset, its index in errors_)`. It leaves out the integers beside
/// a struct's reals, which no tolerance applies to.
template <class Visit>
void rounding_errors::for_each_lane(Visit visit) const {
  std::size_t index = 0;
  for (std::size_t at = 0; index < errors_.size(); at += type_.size) {
    type_.all_lanes([&](const element_type& lane, std::size_t offset) {
      if (lane.is_floating == type_.is_floating) visit(lane, at + offset, index);
      ++index;
      return true;
    });
  }
}

rounding_errors::rounding_errors(const element_type& type, const tolerance& stated, bytes recorded,
                                 bytes as_is)
    : type_(type), stated_(stated), recorded_(recorded), as_is_(as_is) {
  // Narrower integers are indices or packed pixels, and no sums in fixed point.
  if (!type.is_floating && (type.is_struct() || type.scalar().size < 8)) return;
  std::size_t lanes = 0;
  type.all_lanes([&](const element_type& /*lane*/, std::size_t /*offset*/) { return ++lanes > 0; });
  errors_.resize(recorded.size() / type.size * lanes);
  for_each_lane([&](const element_type& lane, std::size_t at, std::size_t /*index*/) {
    const double magnitude = std::abs(lane.widen(&recorded[at]));
    if (std::isfinite(magnitude)) largest_ = std::max(largest_, magnitude);
  });
}

void rounding_errors::allow_for(bytes other_run, double margin) {
  // A kernel or a driver that gives garbage must not excuse itself. With floats, this is a quarter
  // of an error of 0.1% in the largest result.
  const double most = (type_.needs_fp64 ? 0x1p-32 : 0x1p-12) * largest_;
  for_each_lane([&](const element_type& lane, std::size_t at, std::size_t index) {
    const double moved = margin * lane.distance(&as_is_[at], &other_run[at]);
    if (std::isfinite(moved)) errors_[index] = std::max(errors_[index], std::min(moved, most));
  });
}

void rounding_errors::allow_for_native_functions(bytes with_precise_functions) {
  const double most = 0x1p-6 * largest_;  // More than that is a broken function, not a rough one.
  for_each_lane([&](const element_type& lane, std::size_t at, std::size_t index) {
    const double error = lane.distance(&as_is_[at], &with_precise_functions[at]);
    if (error <= most && explains(lane, at, index, with_precise_functions)) errors_[index] += error;
  });
}

bool rounding_errors::explains(const element_type& lane, std::size_t at, std::size_t index,
                               bytes got) const {
  const double error = lane.distance(&got[at], &recorded_[at]);
  return std::isfinite(error) &&
         error <= errors_[index] + stated_.around(std::abs(lane.widen(&recorded_[at])));
}

void rounding_errors::excuse(bytes got, std::span<std::byte> expected) const {
  std::ranges::copy(recorded_, expected.begin());
  for_each_lane([&](const element_type& lane, std::size_t at, std::size_t index) {
    if (!stated_.accepts(lane, &got[at], &recorded_[at]) && explains(lane, at, index, got)) {
      std::copy_n(&got[at], lane.size, &expected[at]);
    }
  });
}

}  // namespace clgauge::cases
