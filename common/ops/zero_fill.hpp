#pragma once

#include <algorithm>

#include "clgauge/clgauge.hpp"

namespace clgauge::ops {

template <class T>
struct zero_fill {
  output<T> y;

  void reference() { std::ranges::fill(y.expected, T{0}); }
};
CLGAUGE_OPERATION(zero_fill, int32_t, int64_t, float, double).description("Fills a buffer with 0");

}  // namespace clgauge::ops
