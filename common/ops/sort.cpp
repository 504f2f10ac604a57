#include "ops/sort.hpp"

#include <boost/compute/algorithm/sort.hpp>

#include "ops/tuned/tuned.hpp"

namespace clgauge::ops {

CLGAUGE_IMPLEMENTATION(sort, boost) {
  return [&] { compute::sort(op.keys.begin(), op.keys.end(), queue); };
}
CLGAUGE_IMPLEMENTATION(sort, std) {
  return [keys = op.keys.span()] { std::sort(keys.begin(), keys.end()); };
}

CLGAUGE_IMPLEMENTATION(sort, tuned, tuned::sort_options()) {
  return tuned::sort(row, op.keys.buffer());
}

}  // namespace clgauge::ops
