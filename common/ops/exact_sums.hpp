#pragma once

// Data whose sums are exact in any order, so that one dropped element fails at any size, and the
// error bound for the `real` input, whose sums are not. docs/verify.md derives both.

#include <fmt/format.h>

#include <limits>

#include "clgauge/clgauge.hpp"

namespace clgauge::ops {

/// The type of each part of an element.
template <class T>
using part_type = decltype(parts_of(std::span<T>()))::value_type;

/// Fills in 1 and 3 with random signs, whatever the standard pattern: multiplied by these, any
/// pattern's partial sums stay small.
template <class Element>
void fill_factors(std::span<Element> elements, const data_source& data) {
  if (data.pattern == "real") return data.fill(elements);
  tabulate(parts_of(elements), [=](uint64_t index) {
    return static_cast<part_type<Element>>(static_cast<int>(data.bits(index) & 6) - 3);
  });
}

/// Fills in 1 and 3, signed and ordered as the pattern says. If their count is even, one becomes a
/// 2, so that the total is odd and cannot be the 0 of a kernel that adds nothing.
template <class Element>
void fill_summands(std::span<Element> elements, const data_source& data) {
  using T = part_type<Element>;
  const auto values = parts_of(elements);
  const std::string& pattern = data.pattern;
  const std::size_t half = values.size() / 2;
  if (pattern == "random" || pattern == "real") {
    fill_factors(elements, data);
  } else if (pattern == "negative") {
    tabulate(values, [=](uint64_t i) { return static_cast<T>((data.bits(i) & 1) != 0 ? -1 : -3); });
  } else {
    const T first = pattern == "descending" ? 3 : 1;
    const T second = pattern == "ascending" ? 3 : 1;
    tabulate(values, [=](uint64_t index) { return index < half ? first : second; });
  }
  if (half > 0 && values.size() % 2 == 0 && pattern != "equal" && pattern != "real") {
    values[half] = pattern == "negative" ? -2 : 2;
  }
}

/// Half the distance from 1 to the next number.
template <class T>
inline constexpr double unit_roundoff = std::numeric_limits<part_type<T>>::epsilon() / 2.0;

/// How far a sum can be from the true one, if its terms' magnitudes add up to `magnitude` and each
/// passes through at most `roundings` rounded steps.
template <class T>
double sum_error_bound(double roundings, double magnitude) {
  const double worst = roundings * unit_roundoff<T>;
  return worst / (1 - worst) * magnitude;
}

/// Why a sum of `terms` values of `pattern` cannot be checked, or "". With `random_signs` the
/// partial sums stay small whatever the pattern.
template <class T>
std::string unverifiable_sum(const std::string& pattern, std::size_t terms, bool random_signs) {
  if (pattern == "real") {
    if (std::is_integral_v<T>) return "integers have no real input";
    const auto count = static_cast<double>(terms);
    return count * unit_roundoff<T> > 1e-3 ? "the error bound of so long a sum proves nothing" : "";
  }
  constexpr int digits = std::numeric_limits<part_type<T>>::digits;
  if (random_signs || pattern == "random" || 3 * terms < uint64_t{1} << digits) return "";
  return fmt::format("sums of this input pass 2^{}, so they have no exact answer", digits);
}

}  // namespace clgauge::ops
