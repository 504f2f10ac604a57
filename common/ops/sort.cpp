#include "ops/sort.hpp"

#include <boost/compute/algorithm/sort.hpp>

namespace clgauge::ops {

CLGAUGE_IMPLEMENTATION(sort, boost) {
  return [&] { compute::sort(op.keys.begin(), op.keys.end(), queue); };
}
CLGAUGE_IMPLEMENTATION(sort, std) {
  return [keys = op.keys.span()] { std::sort(keys.begin(), keys.end()); };
}

}  // namespace clgauge::ops
