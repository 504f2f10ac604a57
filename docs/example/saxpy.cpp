#include <clgauge/clgauge.hpp>
#include <limits>

#include "saxpy.cl.hpp"

template <class T>
struct saxpy {
  const T a = 2.5;
  clgauge::input<T> x;
  clgauge::inout<T> y;

  void reference() {
    for (std::size_t i = 0; i < x.size(); ++i) y.expected[i] = a * x.host[i] + y.host[i];
    // A device may fuse the multiplication and the addition, and so round differently.
    const double rounding = 4 * std::numeric_limits<T>::epsilon();
    y.tolerance = {.absolute = rounding, .relative = rounding};
  }
};
CLGAUGE_OPERATION(saxpy, float, double);

CLGAUGE_IMPLEMENTATION(saxpy, simple) {
  return clgauge::kernel(row, saxpy_cl, "saxpy")
      .arguments(op.a, op.x, op.y, cl_ulong{row.n})
      .over({row.n}, {64});
}
