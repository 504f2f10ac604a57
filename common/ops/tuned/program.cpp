#include "ops/tuned/program.hpp"

#include <fmt/format.h>

#include "vectors.cl.hpp"
#include "vendor.cl.hpp"

namespace clgauge::tuned {

program::program(const row& row, const tuning& tuning, std::vector<kernel_source> sources,
                 std::size_t group, std::size_t vector_bytes)
    : row_(row), sources_(std::move(sources)), group_(group) {
  sources_.insert(sources_.begin(), {vectors_cl, vendor_cl});
  std::string real = row.type->opencl_name;
  const std::size_t parts = real.ends_with('2') ? 2 : 1;
  if (parts == 2) real.pop_back();
  const std::size_t real_bytes = row.type->size / parts;
  // CPU drivers warn of the calling convention of wide vectors, which inlining makes moot.
  options_ = "-w";
  define("REAL", real);
  define("PARTS", parts);
  define("BITS", real_bytes == 4 ? "uint" : "ulong");
  define("WIDTH", vector_bytes / real_bytes);
  define("GROUP", group);
  define("SINGLE_PASS", tuning.strategy == strategy::gpu_single_pass ? 1 : 0);
  define("HAS_PTX", tuning.has_ptx ? 1 : 0);
}

program& program::define(const std::string& name, const std::string& value) {
  options_ += fmt::format(" -D{}={}", name, value);
  return *this;
}

program& program::define(const std::string& name, std::size_t value) {
  return define(name, std::to_string(value));
}

kernel program::launch(const std::string& name, std::size_t groups) const {
  return kernel(row_, sources_, name, options_).over({groups * group_}, {group_});
}

row as_words(row row, std::size_t n) {
  row.type = &type_of<uint32_t>();
  row.n = n;
  return row;
}

compute::buffer zeroed_buffer(const row& row, std::size_t bytes) {
  compute::buffer buffer(row.device->context(), std::max<std::size_t>(bytes, 1));
  const host_bytes zeros(buffer.size());
  row.device->queue().enqueue_write_buffer(buffer, 0, buffer.size(), zeros.data());
  return buffer;
}

call sequence(std::vector<call> steps) {
  return [steps = std::move(steps)] {
    for (const call& step : steps) step.timed();
  };
}

spans::spans(const tuning& tuning, const walk& walk, std::size_t vectors) {
  const std::size_t step = walk.group * walk.unroll;
  const std::size_t even_share = divide_up(vectors, tuning.compute_units * walk.spans_per_unit);
  const std::size_t wanted = std::max({std::min(even_share, walk.most_span / tuning.vector_bytes),
                                       walk.least_span / tuning.vector_bytes, step});
  length = divide_up(wanted, step) * step;
  count = std::max<std::size_t>(divide_up(vectors, length), 1);
}

}  // namespace clgauge::tuned
