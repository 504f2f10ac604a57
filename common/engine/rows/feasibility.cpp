#include "engine/rows/feasibility.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clgauge/detail/registry.hpp"
#include "engine/data/images.hpp"
#include "engine/rows/sweep.hpp"
#include "support/host_memory.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

/// The driver, its compiler and the harness need memory too.
constexpr double usable_share = 0.9;
constexpr double compiler_bytes = 256 << 20;

feasibility shortage(const char* what, double needed, double present) {
  return {fmt::format("needs {} of {}, and {} is available", format_bytes(needed), what,
                      format_bytes(std::max(present, 0.0))),
          true};
}

feasibility fit_in_memory(const implementation_options& options, const problem& problem,
                          const capacity& capacity, bool checks_unseen_inputs) {
  double on_host = 0;
  double on_device = 0;
  double largest = 0;
  const double data_sets = checks_unseen_inputs && problem.has_other_inputs() ? 2 : 1;
  for (const footprint& argument : problem.footprints(*options.memory)) {
    if (argument.space == nullptr) continue;
    const bool is_opencl = argument.space == &opencl_memory || argument.space == &pinned_memory;
    if (is_opencl && argument.allocation > capacity.allocation) {
      return {fmt::format("needs a buffer of {:.0f} bytes, and the device's allocation limit is {}",
                          argument.allocation, format_bytes(capacity.allocation)),
              true};
    }
    largest = std::max(largest, argument.allocation);
    // A reference or a check in any order may copy an in-place argument once more.
    on_host += data_sets * argument.harness + (argument.is_in_place ? argument.allocation : 0);
    (argument.space->is_on_device ? on_device : on_host) += argument.timed;
  }
  (options.memory->device_side->is_on_device ? on_device : on_host) += options.scratch * largest;
  const double usable_on_device = usable_share * capacity.device_memory;
  if (on_device > usable_on_device) return shortage("device memory", on_device, usable_on_device);
  if (capacity.shares_host_memory) on_host += on_device;
  const double usable = usable_share * capacity.host_memory - compiler_bytes;
  if (on_host > usable) return shortage("host memory", on_host, usable);
  return {.memory_share = std::max(on_device / usable_on_device, on_host / usable)};
}

std::string why_unsupported(const row& row, const problem& problem, const capacity& capacity) {
  const implementation_options& options = row.implementation->options;
  if (std::ranges::count(row.operation->patterns, row.pattern) == 0) {
    return fmt::format("{} has no input '{}'", row.operation->name, row.pattern);
  }
  if (std::string why = why_not_allowed(row); !why.empty()) return why;
  if (options.memory->device_side == &opencl_memory) {
    const std::vector<footprint> arguments = problem.footprints(*options.memory);
    // A C++ operation may keep doubles on the device and never calculate with them.
    const bool needs_fp64 = row.operation->is_case()
                                ? std::ranges::any_of(arguments, &footprint::needs_fp64)
                                : row.type->needs_fp64;
    if (needs_fp64 && !capacity.has_fp64) return "the device has no fp64";
    for (const footprint& argument : arguments) {
      if (argument.image == nullptr) continue;
      std::string why = why_image_is_unsupported(*row.device, *argument.image);
      if (!why.empty()) return why;
    }
  }
  for (const axis_value& value : row.implementation_axes) {
    if (value.axis->is_work_group_size && std::stoul(value.text) > capacity.work_group_size) {
      return fmt::format("the device's largest work-group is {}", capacity.work_group_size);
    }
  }
  if (std::string why = problem.cannot_run(); !why.empty()) return why;
  if (std::string why = options.cannot_run ? options.cannot_run(row) : ""; !why.empty()) return why;
  if (row.n > *options.max_elements) {
    return fmt::format("{} takes at most {} elements", row.implementation->name,
                       *options.max_elements);
  }
  return "";
}

}  // namespace

capacity capacity::of(const device& device) {
  const compute::device& info = device.info();
  return {.allocation = static_cast<double>(info.max_memory_alloc_size()),
          .device_memory = static_cast<double>(info.global_memory_size()),
          .host_memory = available_host_bytes(),
          .shares_host_memory = device.shares_host_memory(),
          .has_fp64 = info.supports_extension("cl_khr_fp64"),
          .work_group_size = info.max_work_group_size()};
}

feasibility feasibility_of(const row& row, const problem& problem, const capacity& capacity,
                           bool checks_unseen_inputs) {
  if (std::string why = why_unsupported(row, problem, capacity); !why.empty()) return {why};
  return fit_in_memory(row.implementation->options, problem, capacity, checks_unseen_inputs);
}

}  // namespace clgauge
