#include "ops/saxpy.hpp"

#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/lambda.hpp>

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

}  // namespace clgauge::ops
