#include "ops/scan.hpp"

#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/exclusive_scan.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/lambda.hpp>

#include "ops/tuned/tuned.hpp"

namespace clgauge::ops {

CLGAUGE_IMPLEMENTATION(inclusive_scan, boost) {
  return [&] { compute::inclusive_scan(op.x.begin(), op.x.end(), op.y.begin(), queue); };
}
CLGAUGE_IMPLEMENTATION(inclusive_scan, std) {
  return [x = op.x.span(), y = op.y.data()] { inclusive_scan<T>::apply(x, y); };
}

CLGAUGE_IMPLEMENTATION(exclusive_scan, boost) {
  return [&] { compute::exclusive_scan(op.x.begin(), op.x.end(), op.y.begin(), queue); };
}
CLGAUGE_IMPLEMENTATION(exclusive_scan, std) {
  return [x = op.x.span(), y = op.y.data()] { exclusive_scan<T>::apply(x, y); };
}

CLGAUGE_IMPLEMENTATION(copy_if, boost) {
  using compute::lambda::_1;
  return [&] {
    op.end.value =
        compute::copy_if(op.x.begin(), op.x.end(), op.y.begin(), _1 > 0, queue).get_index();
  };
}
CLGAUGE_IMPLEMENTATION(copy_if, std) {
  return [&op, x = op.x.span(), y = op.y.data()] { op.end.value = op.apply(x, y); };
}

CLGAUGE_IMPLEMENTATION(inclusive_scan, tuned, tuned::scan_options()) {
  return tuned::scan(row, op.x.buffer(), op.y.buffer(), /*is_inclusive=*/true);
}
CLGAUGE_IMPLEMENTATION(exclusive_scan, tuned, tuned::scan_options()) {
  return tuned::scan(row, op.x.buffer(), op.y.buffer(), /*is_inclusive=*/false);
}
CLGAUGE_IMPLEMENTATION(copy_if, tuned, tuned::scan_options()) {
  return tuned::copy_positive(row, op.x.buffer(), op.y.buffer(), op.end);
}

}  // namespace clgauge::ops
