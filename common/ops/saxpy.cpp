#include "ops/saxpy.hpp"

#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/lambda.hpp>

#include "ops/tuned/tuned.hpp"

namespace clgauge::ops {

CLGAUGE_IMPLEMENTATION(saxpy, boost) {
  using compute::lambda::_1;
  using compute::lambda::_2;
  return [&] {
    compute::transform(op.x.begin(), op.x.end(), op.y.begin(), op.y.begin(), op.a * _1 + _2, queue);
  };
}
CLGAUGE_IMPLEMENTATION(saxpy, std) {
  return [x = op.x.span(), y = op.y.span()] { saxpy<T>::apply(x, y); };
}

CLGAUGE_IMPLEMENTATION(saxpy, tuned, tuned::streaming_options()) {
  return tuned::saxpy(row, tuned::bits_of(op.a), op.x.buffer(), op.y.buffer());
}

}  // namespace clgauge::ops
