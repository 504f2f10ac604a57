// The examples of release 0.1.0's docs/library.md, with that release's include paths. Programs that
// followed those pages must keep building, so this file is never adapted to a later interface.

#include <algorithm>
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/lambda.hpp>
#include <clgauge/clgauge.hpp>
#include <clgauge/memory.hpp>
#include <ops/zero_fill.hpp>

#include "clear.cl.hpp"

template <class T>
struct negate {
  clgauge::input<T> x;
  clgauge::output<T> y;

  void reference() { std::ranges::transform(x.host, y.expected.begin(), std::negate()); }
};
CLGAUGE_OPERATION(negate, float, double).description("y = -x");

CLGAUGE_IMPLEMENTATION(negate, boost) {
  using boost::compute::lambda::_1;
  return [&] { boost::compute::transform(op.x.begin(), op.x.end(), op.y.begin(), 0 - _1, queue); };
}

CLGAUGE_IMPLEMENTATION(
    negate, mine, .axes = {clgauge::work_group_axis()}, .cannot_run = {}, .boundaries = {},
    .memory = clgauge::placement{&clgauge::pageable_memory, &clgauge::pageable_memory},
    .max_elements = 1000, .scratch = 1, .works_on_host = true, .one_at_a_time = true) {
  clgauge::call work([&] { std::ranges::transform(op.x.span(), op.y.data(), std::negate()); });
  work.before = work.collect = work.poison = [] {};
  return work;
}

template <class T>
struct dice {
  clgauge::input<T> x{{.generate = [](std::span<T> values, const clgauge::data_source& data) {
    clgauge::tabulate(values, [=](auto i) { return static_cast<T>(data.bits(i) % 6 + 1); });
  }}};
  clgauge::position found{x};

  void reference() { found.expected = std::ranges::find(x.host, 6) - x.host.begin(); }
};
CLGAUGE_OPERATION(dice, int32_t).patterns({"sparse"}).sizes({1000, 4096}).max_default_size(9, 9);

CLGAUGE_IMPLEMENTATION(dice, std) {
  return [&op, x = op.x.span()] { op.found.value = std::ranges::find(x, 6) - x.begin(); };
}

namespace clgauge::ops {

CLGAUGE_IMPLEMENTATION(zero_fill, from_the_manual) {
  return kernel(row, clear_cl, "clear").arguments(op.y).over({row.n});
}

}  // namespace clgauge::ops
