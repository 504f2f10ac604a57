#include "engine/rows/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/row_description.hpp"
#include "support/errors.hpp"

namespace clgauge {
namespace {

std::vector<std::vector<axis_value>> combinations(const std::vector<axis_definition>& axes,
                                                  const axis_lists& lists, const device* device) {
  constexpr std::size_t most = 100'000;
  std::vector<std::vector<axis_value>> all{{}};
  for (const axis_definition& axis : axes) {
    const auto given = lists.find(axis.name);
    if (axis.runs_first_allowed && given == lists.end()) continue;
    std::vector<std::string> values = given == lists.end() ? axis.values : given->second;
    if (axis.all && values == std::vector<std::string>{"all"}) values = axis.all(*device);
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

const axis_value* value_on(const axis_definition& axis, const row& row) {
  for (const auto* values : {&row.operation_axes, &row.implementation_axes}) {
    const auto found = std::ranges::find(*values, &axis, &axis_value::axis);
    if (found != values->end()) return &*found;
  }
  return nullptr;
}

/// If nothing is allowed, the row takes the first values, and is left out with the reason.
row completed(const row& partial) {
  if (std::optional<row> allowed = with_first_allowed(partial)) return *allowed;
  const search_space space = space_around(partial);
  return row_at(space, search_space::point(space.dimensions().size()), partial);
}

}  // namespace

row row_at(const search_space& space, const search_space::point& at, row placed) {
  std::size_t next = 0;
  const auto place = [&](const std::vector<axis_definition>& axes,
                         std::vector<axis_value>& values) {
    values.clear();
    for (const axis_definition& axis : axes) {
      values.push_back({&axis, space.dimensions()[next].values[at[next]]});
      ++next;
    }
  };
  place(placed.operation->axes, placed.operation_axes);
  place(placed.implementation->options.axes, placed.implementation_axes);
  return placed;
}

search_space space_around(const row& row, const implementation_options& options) {
  std::vector<search_space::dimension> dimensions;
  for (const auto* axes : {&row.operation->axes, &options.axes}) {
    for (const axis_definition& axis : *axes) {
      const axis_value* fixed = value_on(axis, row);
      dimensions.push_back({axis.name, fixed != nullptr ? std::vector{fixed->text} : axis.values});
    }
  }
  return {std::move(dimensions), options.where};
}

std::optional<row> with_first_allowed(const row& partial) {
  const search_space space = space_around(partial);
  const std::optional<search_space::point> first = space.first_allowed();
  return first ? std::optional(row_at(space, *first, partial)) : std::nullopt;
}

std::string why_not_allowed(const row& row) {
  if (row.implementation->options.where.empty()) return "";
  const search_space space = space_around(row);
  const expression* broken =
      space.broken_constraint(search_space::point(space.dimensions().size()));
  return broken == nullptr ? "" : "`where` needs " + broken->text();
}

void for_each_axis_value(const row& start, const axis_lists& given,
                         const std::function<void(const row&)>& visit) {
  row next = start;
  for (const auto& parameters : combinations(start.operation->axes, given, start.device)) {
    next.operation_axes = parameters;
    for (const implementation_entry* implementation : start.implementation != nullptr
                                                          ? std::vector{start.implementation}
                                                          : start.operation->implementations) {
      next.implementation = implementation;
      for (const auto& tuning : combinations(implementation->options.axes, given, start.device)) {
        next.implementation_axes = tuning;
        visit(tuning.size() == implementation->options.axes.size() ? next : completed(next));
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
