#include "fold_count.cl.hpp"
#include "fold_extremum.cl.hpp"
#include "fold_sum.cl.hpp"
#include "operands.cl.hpp"
#include "ops/tuned/shared/program.hpp"
#include "ops/tuned/shared/scalar_result.hpp"
#include "ops/tuned/tuned.hpp"
#include "reduction.cl.hpp"

namespace clgauge::tuned {
namespace {

struct fold {
  kernel_source source;
  cl_ulong scalar_bits = 0;
  bool is_dot = false;
  bool is_greatest = false;
};

std::string access_to(const dot_operands& operands, std::size_t elements_in_vector) {
  if (operands.x.step != 1 || operands.y.step != 1) return "STRIDED";
  const auto width = static_cast<std::int64_t>(elements_in_vector);
  return operands.x.first % width == 0 && operands.y.first % width == 0 ? "ALIGNED" : "CONTIGUOUS";
}

call build_reduction(const row& row, const tuning& chosen, const fold& fold,
                     const dot_operands& operands, const compute::command_queue& queue) {
  const std::size_t elements_in_vector = chosen.vector_bytes / row.type->size;
  const spans division(chosen, chosen.reduction, operands.n / elements_in_vector);
  const compute::buffer partials = zeroed_buffer(row, division.count * sizeof(cl_ulong2));
  const compute::buffer tickets = zeroed_buffer(row, sizeof(cl_uint));
  program built(row, chosen, {operands_cl, fold.source, reduction_cl}, chosen.reduction.group,
                chosen.vector_bytes);
  built.define("UNROLL", chosen.reduction.unroll)
      .define("ACCESS", access_to(operands, elements_in_vector))
      .define("IS_DOT", fold.is_dot ? 1 : 0)
      .define("GREATEST", fold.is_greatest ? 1 : 0)
      .add_local_memory(chosen.reduction.group * sizeof(cl_ulong2));
  const auto launch = [&](const char* name, std::size_t groups) -> call {
    return built.launch(name, groups)
        .on(queue)
        .arguments(operands.x.buffer, operands.x.first, operands.x.step, operands.y.buffer,
                   operands.y.first, operands.y.step, fold.scalar_bits, cl_ulong{operands.n},
                   division.length, static_cast<cl_uint>(division.count), partials, tickets,
                   operands.result, cl_ulong{operands.result_index});
  };
  if (division.count == 1 || chosen.strategy == strategy::gpu_single_pass) {
    return launch("reduce", division.count);
  }
  return sequence({launch("reduce", division.count), launch("reduce_partials", 1)});
}

call reduce(const row& row, const fold& fold, const dot_operands& operands,
            const compute::command_queue& queue) {
  const tuning chosen = tuning::of(row);
  expect_overrides_apply(chosen, {"reduction"});
  return fit_to_device(chosen, "reduction", [&](const tuning& fitted) {
    return build_reduction(row, fitted, fold, operands, queue);
  });
}

call reduce_to_host(const row& row, const fold& fold, const compute::buffer& x,
                    scalar_argument& value) {
  const scalar_result& result = row.device->shared<scalar_result>();
  return result.deliver(
      reduce(row, fold, {row.n, {x}, {x}, false, result.buffer()}, row.device->queue()), value);
}

}  // namespace

implementation_options reduction_options() {
  // A lane counts its vectors, of at least four 32-bit elements, in 32 bits.
  return with_tuning({.max_elements = (std::size_t{1} << 34) - 16}, [](const tuning& chosen) {
    const span_shape& shape = chosen.reduction;
    return std::vector{shape.least_span,
                       shape.least_span * shape.spans_per_unit * chosen.compute_units};
  });
}

call sum(const row& row, const compute::buffer& x, scalar_argument& total) {
  return reduce_to_host(row, {fold_sum_cl}, x, total);
}

call count(const row& row, const compute::buffer& x, cl_ulong wanted_bits,
           scalar_argument& matches) {
  return reduce_to_host(row, {fold_count_cl, wanted_bits}, x, matches);
}

call extremum(const row& row, const compute::buffer& x, bool greatest, scalar_argument& position) {
  return reduce_to_host(row, {.source = fold_extremum_cl, .is_greatest = greatest}, x, position);
}

call dot(const row& row, const dot_operands& operands, compute::command_queue& queue) {
  dot_operands forwards = operands;
  // Two vectors that both run backwards pair the same elements as if both ran forwards.
  if (operands.x.step < 0 && operands.y.step < 0 && operands.n > 0) {
    for (strided_buffer* vector : {&forwards.x, &forwards.y}) {
      vector->first += static_cast<std::int64_t>(operands.n - 1) * vector->step;
      vector->step = -vector->step;
    }
  }
  const float sign = operands.conjugates_x ? -1 : 1;
  const cl_ulong sign_bits = row.type->needs_fp64 ? bits_of(double{sign}) : bits_of(sign);
  return reduce(row, {fold_sum_cl, sign_bits, true}, forwards, queue);
}

}  // namespace clgauge::tuned
