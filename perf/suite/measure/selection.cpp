#include "suite/measure/selection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/sweep.hpp"
#include "support/errors.hpp"

namespace clgauge::perf {
namespace {

constexpr std::size_t max_rows = 1'000'000;

std::vector<const element_type*> types_of(const operation_entry& operation,
                                          const suite_options& options) {
  std::vector<const element_type*> types = chosen_types(operation, options);
  if (!options.types.empty()) return types;
  std::erase_if(types, [](const element_type* type) {
    return type != &type_of<int32_t>() && type != &type_of<float>() &&
           type != &type_of<complex64>();
  });
  return types.empty() ? std::vector{operation.types.front()} : types;
}

std::vector<std::size_t> sizes_of(const operation_entry& operation, const suite_options& options,
                                  const device& device) {
  if (!options.sizes.empty()) return options.sizes;
  if (!operation.sizes.empty()) return operation.sizes;
  // From launch-bound to well past the caches.
  std::vector<std::size_t> sizes{1 << 12, 1 << 20, 1 << 24, device.is_cpu() ? 1U << 26 : 1U << 28};
  const std::size_t most = max_default_size(operation, device);
  if (std::erase_if(sizes, [&](std::size_t size) { return size >= most; }) > 0) {
    sizes.push_back(most);
  }
  return sizes;
}

/// The sizes that a GPU needs would take the host most of the run, and show nothing new.
bool is_wasted_on_host(const row& row, const implementation_entry& implementation) {
  return !row.device->is_cpu() && !implementation.options.memory->device_side->is_on_device &&
         row.operation->sizes.empty() && row.n > 1 << 24;
}

}  // namespace

void for_each_row(const suite_options& options, device& device,
                  const std::function<void(const row&)>& visit) {
  const std::vector<std::string> patterns =
      options.patterns.empty() ? std::vector{standard_patterns.front()} : options.patterns;
  std::size_t count = 0;
  const auto visit_implementations = [&](row row) {
    for (const implementation_entry* implementation : row.operation->implementations) {
      if (options.sizes.empty() && is_wasted_on_host(row, *implementation)) continue;
      row.implementation = implementation;
      for (const auto& values : combinations(implementation->options.axes, options, device)) {
        if (++count > max_rows) {
          throw usage_error(fmt::format("the flags combine to more than {} rows", max_rows));
        }
        row.implementation_axes = values;
        visit(row);
      }
    }
  };
  for (const operation_entry* operation : operations()) {
    const auto axis_values = combinations(operation->axes, options, device);
    for (const element_type* type : types_of(*operation, options)) {
      for (const std::size_t n : sizes_of(*operation, options, device)) {
        for (const std::string& pattern : patterns) {
          for (const auto& values : axis_values) {
            visit_implementations(
                {operation, nullptr, type, n, pattern, options.seed, values, {}, &device});
          }
        }
      }
    }
  }
}

}  // namespace clgauge::perf
