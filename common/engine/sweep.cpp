#include "engine/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/row.hpp"
#include "support/errors.hpp"

namespace clgauge {
namespace {

std::vector<std::vector<axis_value>> combinations(const std::vector<axis_definition>& axes,
                                                  const axis_lists& lists, const device& device) {
  constexpr std::size_t most = 100'000;
  std::vector<std::vector<axis_value>> all{{}};
  for (const axis_definition& axis : axes) {
    const auto given = lists.find(axis.name);
    std::vector<std::string> values = given == lists.end() ? axis.values : given->second;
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

}  // namespace

void for_each_axis_value(const row& start, const axis_lists& given,
                         const std::function<void(const row&)>& visit) {
  row next = start;
  for (const auto& parameters : combinations(start.operation->axes, given, *start.device)) {
    next.operation_axes = parameters;
    for (const implementation_entry* implementation : start.implementation != nullptr
                                                          ? std::vector{start.implementation}
                                                          : start.operation->implementations) {
      next.implementation = implementation;
      for (const auto& tuning : combinations(implementation->options.axes, given, *start.device)) {
        next.implementation_axes = tuning;
        visit(next);
      }
    }
  }
}

std::vector<row> each_implementation_and_type(const suite_options& options) {
  std::vector<row> rows;
  for (const operation_entry* operation : operations()) {
    for (const implementation_entry* implementation : operation->implementations) {
      for (const element_type* type : chosen_types(*operation, options)) {
        rows.push_back({operation, implementation, type, 1, model::default_input, options.seed});
      }
    }
  }
  return rows;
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
