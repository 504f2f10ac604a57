#pragma once

#include <algorithm>

#include "clgauge/clgauge.hpp"

namespace clgauge::ops {

template <class T>
struct saxpy {
  // A power of two: the product is exact, so a fused multiply-add gives the same bits.
  static constexpr T a = -4;

  input<T> x{{.generate = without_overflow}};
  inout<T> y{{.generate = without_overflow}};

  static void apply(std::span<const T> from, std::span<T> to) {
    std::ranges::transform(from, to, to.begin(), [](T left, T right) { return a * left + right; });
  }
  void reference() { apply(x.host, y.expected); }
  double flops() const { return std::is_integral_v<T> ? 0 : 2.0 * x.size(); }

  static void without_overflow(std::span<T> values, const data_source& data) {
    data.fill(values);
    if constexpr (std::is_integral_v<T>) {
      constexpr T bound = std::numeric_limits<T>::max() / 8;
      tabulate(values, [=](uint64_t index) { return values[index] % bound; });
    }
  }
};
CLGAUGE_OPERATION(saxpy, int32_t, int64_t, float, double).description("y = a * x + y");

}  // namespace clgauge::ops
