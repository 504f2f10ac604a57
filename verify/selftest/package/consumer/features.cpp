#include <boost/compute/container/vector.hpp>
#include <numeric>
#include <ops/zero_fill.hpp>

#include "blend.cl.hpp"
#include "zero_fill.cl.hpp"

namespace clgauge::ops {

CLGAUGE_IMPLEMENTATION(zero_fill, mine) {
  return kernel(row, zero_fill_cl, "clear").arguments(op.y).over({row.n});
}

}  // namespace clgauge::ops

template <class T>
struct blend : clgauge::operation {
  const std::size_t taps = static_cast<std::size_t>(row.axis("taps"));
  clgauge::input<T> x{{.size = n + taps - 1, .generate = dice}};
  clgauge::output<T> y;

  void reference() {
    for (std::size_t i = 0; i < n; ++i) {
      const auto window = x.host.subspan(i, taps);
      y.expected[i] = std::accumulate(window.begin(), window.end(), T{0});
    }
    y.tolerance.absolute = 0.25;
  }

  static void dice(std::span<T> values, const clgauge::data_source& data) {
    clgauge::tabulate(values, [=](auto i) { return static_cast<T>(data.bits(i) % 6 + 1); });
  }
};
CLGAUGE_OPERATION(blend, float).axis(clgauge::integer_axis("taps", {2, 5}));

CLGAUGE_IMPLEMENTATION(blend, biased, .axes = {clgauge::text_axis("options", {"-DBIAS=0"})}) {
  const boost::compute::vector<T> weights(op.taps, T{1}, queue);
  return clgauge::kernel(row, blend_cl, "blend", row.axis_text("options"))
      .arguments(op.x, weights, boost::compute::local_buffer<T>(op.taps),
                 static_cast<cl_uint>(op.taps), op.y, cl_ulong{row.n})
      .over({row.n}, {16});
}
