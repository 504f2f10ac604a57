#include "ops/zero_fill.hpp"

#include <boost/compute/algorithm/fill.hpp>

#include "zero_fill.cl.hpp"

#include "ops/tuned/tuned.hpp"

namespace clgauge::ops {

// This is clEnqueueFillBuffer, whose count is not cut to 32 bits by Boost.Compute. A driver that
// cuts it fails the row.
CLGAUGE_IMPLEMENTATION(zero_fill, boost, .max_elements = SIZE_MAX) {
  return [&] { compute::fill(op.y.begin(), op.y.end(), T{0}, queue); };
}

CLGAUGE_IMPLEMENTATION(zero_fill, kernel, .axes = {work_group_axis()}, .role = role::context) {
  return kernel(row, zero_fill_cl, "zero_fill")
      .arguments(op.y, cl_ulong{row.n})
      .over({row.n}, {static_cast<std::size_t>(row.axis("wg"))});
}

CLGAUGE_IMPLEMENTATION(zero_fill, std) {
  return [y = op.y.span()] { std::ranges::fill(y, T{0}); };
}

CLGAUGE_IMPLEMENTATION(zero_fill, tuned, tuned::streaming_options()) {
  return tuned::zero_fill(row, op.y.buffer());
}

}  // namespace clgauge::ops
