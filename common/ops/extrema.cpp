#include "ops/extrema.hpp"

#include <boost/compute/algorithm/max_element.hpp>
#include <boost/compute/algorithm/min_element.hpp>

#include "ops/tuned/tuned.hpp"

namespace clgauge::ops {

CLGAUGE_IMPLEMENTATION(max_element, boost) {
  return
      [&] { op.found.value = compute::max_element(op.x.begin(), op.x.end(), queue).get_index(); };
}
CLGAUGE_IMPLEMENTATION(max_element, std) {
  return [&op, x = op.x.span()] { op.found.value = op.index_in(x); };
}

CLGAUGE_IMPLEMENTATION(min_element, boost) {
  return
      [&] { op.found.value = compute::min_element(op.x.begin(), op.x.end(), queue).get_index(); };
}
CLGAUGE_IMPLEMENTATION(min_element, std) {
  return [&op, x = op.x.span()] { op.found.value = op.index_in(x); };
}

CLGAUGE_IMPLEMENTATION(max_element, tuned, tuned::reduction_options()) {
  return tuned::extremum(row, op.x.buffer(), /*greatest=*/true, op.found);
}
CLGAUGE_IMPLEMENTATION(min_element, tuned, tuned::reduction_options()) {
  return tuned::extremum(row, op.x.buffer(), /*greatest=*/false, op.found);
}

}  // namespace clgauge::ops
