#include "engine/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/errors.hpp"

namespace clgauge {

std::vector<std::vector<axis_value>> combinations(const std::vector<axis_definition>& axes,
                                                  const suite_options& options,
                                                  const device& device) {
  constexpr std::size_t most = 100'000;
  std::vector<std::vector<axis_value>> all{{}};
  for (const axis_definition& axis : axes) {
    const auto given = options.axes.find(axis.name);
    std::vector<std::string> values = given == options.axes.end() ? axis.values : given->second;
    if (axis.all && values == std::vector<std::string>{"all"}) values = axis.all(device);
    if (all.size() * values.size() > most) {
      throw usage_error(fmt::format("the axes have more than {} combinations", most));
    }
    std::vector<std::vector<axis_value>> longer;
    for (const std::vector<axis_value>& start : all) {
      for (const std::string& value : values) longer.emplace_back(start).push_back({&axis, value});
    }
    all = std::move(longer);
  }
  return all;
}

std::vector<const element_type*> chosen_types(const operation_entry& operation,
                                              const suite_options& options) {
  std::vector<const element_type*> types = operation.types;
  std::erase_if(types, [&](const element_type* type) {
    return !options.types.empty() && std::ranges::count(options.types, type) == 0;
  });
  return types;
}

std::size_t max_default_size(const operation_entry& operation, const device& device) {
  return device.is_cpu() ? operation.max_default_size_on_cpu : operation.max_default_size;
}

}  // namespace clgauge
