#pragma once

#include <algorithm>
#include <numeric>

#include "ops/exact_sums.hpp"

namespace clgauge::ops {

template <class T, bool IsInclusive>
struct prefix_sums : operation {
  input<T> x{{.generate = fill_summands<T>}};
  output<T> y;

  static void apply(std::span<const T> from, T* to) {
    IsInclusive ? std::inclusive_scan(from.begin(), from.end(), to)
                : std::exclusive_scan(from.begin(), from.end(), to, T{0});
  }
  void reference() { apply(x.host, y.expected.data()); }
  std::string cannot_run() const { return unverifiable_sum<T>(row.pattern, n, false); }
};

template <class T>
using inclusive_scan = prefix_sums<T, true>;
template <class T>
using exclusive_scan = prefix_sums<T, false>;

CLGAUGE_OPERATION(inclusive_scan, int32_t, int64_t, float, double)
    .description("Sums each element with those before it");
CLGAUGE_OPERATION(exclusive_scan, int32_t, int64_t, float, double)
    .description("Sums the elements before each one");

template <class T>
struct copy_if {
  input<T> x;
  output<T> y;
  position end{y};

  static uint64_t apply(std::span<const T> from, T* to) {
    return static_cast<uint64_t>(
        std::ranges::copy_if(from, to, [](T value) { return value > 0; }).out - to);
  }
  void reference() { y.keep(end.expected = apply(x.host, y.expected.data())); }
};
CLGAUGE_OPERATION(copy_if, int32_t, int64_t, float, double)
    .description("Copies the positive elements: half of them");

}  // namespace clgauge::ops
