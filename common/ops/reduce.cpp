#include "ops/reduce.hpp"

#include <boost/compute/algorithm/count.hpp>
#include <boost/compute/algorithm/reduce.hpp>

#include "ops/tuned/tuned.hpp"

namespace clgauge::ops {

CLGAUGE_IMPLEMENTATION(reduce, boost) {
  return [&] { compute::reduce(op.x.begin(), op.x.end(), &op.sum.value, queue); };
}
CLGAUGE_IMPLEMENTATION(reduce, std) {
  return [&op, x = op.x.span()] { op.sum.value = std::reduce(x.begin(), x.end()); };
}

CLGAUGE_IMPLEMENTATION(count, boost) {
  return [&] { op.matches.value = compute::count(op.x.begin(), op.x.end(), op.wanted, queue); };
}
CLGAUGE_IMPLEMENTATION(count, std) {
  return [&op, x = op.x.span()] {
    op.matches.value = static_cast<uint64_t>(std::ranges::count(x, op.wanted));
  };
}

CLGAUGE_IMPLEMENTATION(reduce, tuned, tuned::reduction_options()) {
  return tuned::sum(row, op.x.buffer(), op.sum);
}
CLGAUGE_IMPLEMENTATION(count, tuned, tuned::reduction_options()) {
  return tuned::count(row, op.x.buffer(), tuned::bits_of(op.wanted), op.matches);
}

}  // namespace clgauge::ops
