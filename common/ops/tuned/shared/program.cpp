#include "ops/tuned/shared/program.hpp"

#include <fmt/format.h>

#include "ops/tuned/shared/nvidia.hpp"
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

program& program::add_local_memory(std::size_t bytes) {
  local_bytes_ += bytes;
  return *this;
}

kernel program::launch(const std::string& name, std::size_t groups) const {
  // The device's limits are checked first, since some drivers refuse to build a kernel past them.
  const compute::device& info = row_.device->info();
  const std::size_t most_group =
      std::min(info.max_work_group_size(), info.get_info<CL_DEVICE_MAX_WORK_ITEM_SIZES>().front());
  if (group_ > most_group) {
    throw does_not_fit(fmt::format("the device's largest work-group is {}", most_group));
  }
  if (local_bytes_ > info.local_memory_size()) {
    throw does_not_fit(fmt::format("needs about {} bytes of local memory, and the device has {}",
                                   local_bytes_, info.local_memory_size()));
  }
  kernel built = kernel(row_, sources_, name, options_).over({groups * group_}, {group_});
  // NVIDIA's driver reports a limit of 256 work-items for kernels that it launches with 512.
  if (!nvidia::is_nvidias_driver(info)) built.expect_fit();
  return built;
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

spans::spans(const tuning& tuning, const span_shape& shape, std::size_t vectors) {
  // A span is a whole number of steps of the kernel's main loop.
  const std::size_t step = shape.group * shape.unroll;
  const std::size_t step_bytes = step * tuning.vector_bytes;
  const std::size_t even_share = divide_up(vectors, tuning.compute_units * shape.spans_per_unit);
  length = step * std::max(std::min(divide_up(even_share, step), shape.most_span / step_bytes),
                           divide_up(shape.least_span, step_bytes));
  count = std::max<std::size_t>(divide_up(vectors, length), 1);
}

}  // namespace clgauge::tuned
