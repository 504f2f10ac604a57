#include "cases/parameters.hpp"

#include "engine/rows/sweep.hpp"

namespace clgauge::cases {

std::vector<parameter_values> first_tunings(const description& described, const row& row,
                                            std::size_t count) {
  implementation_options whole_case{.axes = described.tune};
  for (const formula& condition : described.where) whole_case.where.push_back(condition.text());
  const search_space space = space_around(row, whole_case);
  const std::vector<search_space::dimension>& dimensions = space.dimensions();
  std::vector<parameter_values> found;
  const auto add = [&](const search_space::point& at) {
    parameter_values& values = found.emplace_back();
    for (std::size_t axis = 0; axis < at.size(); ++axis)
      values[dimensions[axis].name] = dimensions[axis].values[at[axis]];
    return found.size() < count;
  };
  space.for_each_allowed(add, search_space::max_steps_to_first);
  return found;
}

parameter_values parameters_of(const description& described, const row& row) {
  parameter_values values;
  for (const auto* axes : {&row.operation_axes, &row.implementation_axes}) {
    for (const axis_value& value : *axes) values[value.axis->name] = value.text;
  }
  if (row.implementation_axes.size() >= described.tune.size()) return values;
  const std::vector<parameter_values> allowed = first_tunings(described, row, 1);
  if (!allowed.empty()) return allowed[0];
  for (const axis_definition& axis : described.tune) values[axis.name] = axis.values.front();
  return values;
}

const formula* broken_condition(const std::vector<formula>& where,
                                const parameter_values& parameters) {
  for (const formula& condition : where) {
    if (as_real(condition.value(parameters)) == 0) return &condition;
  }
  return nullptr;
}

}  // namespace clgauge::cases
