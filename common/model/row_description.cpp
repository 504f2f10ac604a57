#include "model/row_description.hpp"

#include <fmt/format.h>

namespace clgauge::model {
namespace {

std::string name_parts(const std::vector<axis_value>& values) {
  std::string parts;
  for (const axis_value& value : values) {
    if (value.is_in_name) parts += fmt::format("/{}:{}", value.name, value.text);
  }
  return parts;
}

std::string unless_default(const char* setting, const std::string& value, const char* usual) {
  return value == usual ? "" : fmt::format("/{}:{}", setting, value);
}

}  // namespace

void set_names(row_description& row) {
  const std::string shape = (row.type.empty() ? "" : fmt::format("/{}/n:{}", row.type, row.n)) +
                            name_parts(row.parameters);
  const std::string input = unless_default("input", row.input, default_input);
  row.problem = fmt::format("{}{}{}", row.operation, shape, input);
  row.name =
      fmt::format("{}/{}{}{}{}{}{}", row.operation, row.implementation, shape,
                  name_parts(row.tuning), input, unless_default("timer", row.timer, default_timer),
                  unless_default("cache", row.cache, default_cache));
}

}  // namespace clgauge::model
