#include "engine/rows/describe_row.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clgauge/detail/registry.hpp"

namespace clgauge {
namespace {

model::role as_data(role kind) {
  return kind == role::baseline   ? model::role::baseline
         : kind == role::featured ? model::role::featured
         : kind == role::context  ? model::role::context
                                  : model::role::peer;
}

std::vector<model::axis_value> as_data(const std::vector<axis_value>& values) {
  std::vector<model::axis_value> data;
  data.reserve(values.size());
  for (const axis_value& value : values) {
    data.push_back({value.axis->name, value.text, value.axis->is_integer, value.is_shown()});
  }
  return data;
}

/// An axis that the description does not name has its first value.
std::vector<axis_value> values_on(const std::vector<axis_definition>& axes,
                                  const std::vector<model::axis_value>& given) {
  std::vector<axis_value> values;
  values.reserve(axes.size());
  for (const axis_definition& axis : axes) values.push_back({&axis, axis.values.front()});
  for (const model::axis_value& value : given) {
    const auto axis = std::ranges::find(axes, value.name, &axis_definition::name);
    if (axis == axes.end()) throw std::invalid_argument("this row has no axis " + value.name);
    values[static_cast<std::size_t>(axis - axes.begin())].text = value.text;
  }
  return values;
}

template <class Entry>
const Entry* named(const std::vector<const Entry*>& entries, const std::string& name) {
  const auto found = std::ranges::find(entries, name, &Entry::name);
  if (found != entries.end()) return *found;
  throw std::invalid_argument(fmt::format("this suite has no row with '{}'", name));
}

}  // namespace

model::row_description description_of(const row& row) {
  model::row_description description;
  description.operation = row.operation->name;
  description.implementation = row.implementation->name;
  description.type = row.type->name;
  description.n = row.n;
  description.input = row.pattern;
  description.seed = row.seed;
  description.parameters = as_data(row.operation_axes);
  description.tuning = as_data(row.implementation_axes);
  description.role = as_data(*row.implementation->options.role);
  description.reference = row.implementation->reference;
  description.program_share = row.operation->program_share;
  set_names(description);
  return description;
}

row row_described_by(const model::row_description& description, device& device) {
  const operation_entry* operation = named(operations(), description.operation);
  const auto* implementation = named(operation->implementations, description.implementation);
  return {.operation = operation,
          .implementation = implementation,
          .type = named(operation->types, description.type),
          .n = description.n,
          .pattern = description.input,
          .seed = description.seed,
          .operation_axes = values_on(operation->axes, description.parameters),
          .implementation_axes = values_on(implementation->options.axes, description.tuning),
          .device = &device};
}

}  // namespace clgauge
