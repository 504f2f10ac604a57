#include "ops/tuned/stream/stream.hpp"

#include "clgauge/opencl_errors.hpp"
#include "ops/tuned/shared/program.hpp"
#include "ops/tuned/tuned.hpp"
#include "stream.cl.hpp"

namespace clgauge::tuned {
namespace {

kernel stream(const row& row, const std::string& formula, cl_ulong a_bits, const compute::buffer& x,
              const compute::buffer& y) {
  const bool is_fill = formula == "ZERO";
  const std::size_t bytes = row.n * row.type->size;
  return fit_to_device(
      tuning::of(row), is_fill ? "fill" : "stream", [&](const tuning& chosen) -> kernel {
        const span_shape& shape = is_fill ? chosen.fill : chosen.stream;
        const spans division(chosen, shape, bytes / chosen.vector_bytes);
        // saxpy has just read the lines that it writes, so they are in the cache anyway.
        const bool bypasses_cache = bytes >= chosen.bypass_cache_from && formula != "SAXPY";
        return program(row, chosen, {stream_cl}, shape.group, chosen.vector_bytes)
            .define("FORMULA", formula)
            .define("UNROLL", shape.unroll)
            .define("BYPASS_CACHE", bypasses_cache ? 1 : 0)
            .launch("stream", division.count)
            .arguments(x, y, a_bits, cl_ulong{row.n}, division.length);
      });
}

/// Copying and zeroing do not care what the bytes mean, so all types share one program.
row as_bare_words(const row& row) {
  return as_words(row, row.n * row.type->size / sizeof(uint32_t));
}

}  // namespace

implementation_options streaming_options() {
  return with_tuning({}, [](const tuning& chosen) {
    return std::vector{chosen.stream.least_span, chosen.own_copy_from, chosen.bypass_cache_from};
  });
}

kernel copy_kernel(const row& row, const compute::buffer& x, const compute::buffer& y) {
  return stream(as_bare_words(row), "COPY", 0, x, y);
}

call copy(const row& row, const compute::buffer& x, const compute::buffer& y) {
  const std::size_t bytes = row.n * row.type->size;
  const tuning chosen = tuning::of(row);
  if (bytes == 0 || bytes >= chosen.own_copy_from) {
    expect_overrides_apply(chosen, {"own_copy_from", "stream", "bypass_cache_from"});
    return copy_kernel(row, x, y);
  }
  expect_overrides_apply(chosen, {"own_copy_from"});
  return [=, queue = row.device->queue()] {
    check_opencl(
        clEnqueueCopyBuffer(queue.get(), x.get(), y.get(), 0, 0, bytes, 0, nullptr, nullptr));
  };
}

call zero_fill(const row& row, const compute::buffer& y) {
  const std::size_t bytes = row.n * row.type->size;
  const tuning chosen = tuning::of(row);
  if (bytes == 0 || bytes >= chosen.own_fill_from) {
    expect_overrides_apply(chosen, {"own_fill_from", "fill", "bypass_cache_from"});
    return stream(as_bare_words(row), "ZERO", 0, y, y);
  }
  expect_overrides_apply(chosen, {"own_fill_from"});
  return [=, size = row.type->size, queue = row.device->queue()] {
    const cl_ulong zero = 0;
    check_opencl(
        clEnqueueFillBuffer(queue.get(), y.get(), &zero, size, 0, bytes, 0, nullptr, nullptr));
  };
}

call saxpy(const row& row, cl_ulong a_bits, const compute::buffer& x, const compute::buffer& y) {
  expect_overrides_apply(tuning::of(row), {"stream"});
  return stream(row, "SAXPY", a_bits, x, y);
}

}  // namespace clgauge::tuned
