#include "ops/dot/dot.hpp"

#include <boost/compute/algorithm/transform_reduce.hpp>

#include "ops/dot/blas_iterator.hpp"
#include "ops/dot/split.hpp"

namespace clgauge::ops {
namespace {

constexpr int64_t max_increment = 1 << 20;

axis_definition increment_axis(const std::string& name, const std::string& vector) {
  axis_definition axis = integer_axis(name, {1}, "BLAS increments of " + vector + ", other than 0",
                                      -max_increment, max_increment);
  axis.refusal = [in_range = axis.refusal](const std::string& value) {
    return value == "0" ? "an increment cannot be 0" : in_range(value);
  };
  return axis;
}

template <class T>
auto multiplication(bool conjugates_x) {
  if constexpr (complex_element<T>) {
    const std::string name = conjugates_x ? "conjugate_times" : "times";
    return compute::make_function_from_source<T(T, T)>(
        name, fmt::format("{0} {1}({0} a, {0} b) {{ return a.x * b {2} a.y * ({0})(-b.y, b.x); }}",
                          type_of<T>().opencl_name, name, conjugates_x ? '-' : '+'));
  } else {
    return compute::multiplies<T>();
  }
}

// Not inner_product, which adds floats on one work-item.
template <class T>
call transform_reduce(const row& /*row*/, const tuned::dot_operands& operands,
                      compute::command_queue& queue) {
  const auto from = [&](auto x, auto y) -> call {
    return [=, &queue, times = multiplication<T>(operands.conjugates_x)] {
      compute::transform_reduce(
          x, x + static_cast<std::ptrdiff_t>(operands.n), y,
          compute::make_buffer_iterator<T>(operands.result, operands.result_index), times,
          compute::plus<T>(), queue);
    };
  };
  const auto is_plain = [](const auto& vector) { return vector.first == 0 && vector.step == 1; };
  if (is_plain(operands.x) && is_plain(operands.y)) {
    return from(compute::make_buffer_iterator<T>(operands.x.buffer),
                compute::make_buffer_iterator<T>(operands.y.buffer));
  }
  return from(blas_iterator<T>(operands.x), blas_iterator<T>(operands.y));
}

template <class T, bool Conjugates>
call with_boost(dot_product<T, Conjugates>& op, const row& row) {
  return split_across_queues(row, op.operands(), transform_reduce<T>);
}

template <class Operation>
call with_tuned(Operation& op, const row& row) {
  return split_across_queues(row, op.operands(), tuned::dot);
}

template <class T, bool Conjugates>
call with_std(dot_product<T, Conjugates>& op, const row& /*row*/) {
  const auto from = [&op](auto x, auto y) -> call {
    return [=, n = static_cast<std::ptrdiff_t>(op.n), result = op.result.data() + op.result_index] {
      *result = std::transform_reduce(x, x + n, y, T{}, std::plus<>(), [](T left, T right) {
        return dot_product<T, Conjugates>::product(left, right);
      });
    };
  };
  if (op.x_layout.increment == 1 && op.y_layout.increment == 1) {
    return from(op.x.data() + op.x_layout.offset, op.y.data() + op.y_layout.offset);
  }
  return from(op.x_layout.at(op.x.data(), 0), op.y_layout.at(op.y.data(), 0));
}

}  // namespace

std::vector<axis_definition> blas_axes() {
  return {increment_axis("incx", "x"),
          increment_axis("incy", "y"),
          integer_axis("offx", {0}, "Offsets of x, in elements", 0),
          integer_axis("offy", {0}, "Offsets of y, in elements", 0),
          integer_axis("off_result", {0}, "Where in its buffer a dot product goes", 0),
          integer_axis("queues", {1}, "Command queues that share a dot product", 1, 64)};
}

std::string needs_one_queue(const row& row) {
  return row.axis("queues") == 1 ? "" : row.implementation->name + " uses no OpenCL queues";
}

std::string needs_32_bit_indices(const row& row) {
  for (const auto& [offset, increment] : {std::pair("offx", "incx"), std::pair("offy", "incy")}) {
    const blas_layout layout{row.n, static_cast<std::size_t>(row.axis(offset)),
                             row.axis(increment)};
    if (layout.extent() > INT32_MAX) return row.implementation->name + " has 32-bit indices";
  }
  return "";
}

CLGAUGE_DOT_IMPLEMENTATION(boost, .cannot_run = needs_32_bit_indices, with_boost)
CLGAUGE_DOT_IMPLEMENTATION(tuned, tuned::reduction_options(), with_tuned)
CLGAUGE_DOT_IMPLEMENTATION(std, .cannot_run = needs_one_queue, with_std)

}  // namespace clgauge::ops
