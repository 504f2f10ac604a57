#include "clgauge/row.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "clgauge/detail/registry.hpp"
#include "engine/rows/describe_row.hpp"
#include "support/text.hpp"

namespace clgauge {
const std::string& row::axis_text(std::string_view name) const {
  for (const auto* values : {&operation_axes, &implementation_axes}) {
    for (const axis_value& value : *values) {
      if (value.axis->name != name) continue;
      if (values == &implementation_axes) was_tuning_read = true;
      return value.text;
    }
  }
  throw std::invalid_argument(fmt::format("{} declares no axis '{}'", operation->name, name));
}

std::int64_t row::axis(std::string_view name) const { return std::stoll(axis_text(name)); }

std::string row::name() const { return description_of(*this).name; }

std::string row::flags() const {
  std::string text = operation->is_case() ? ""
                                          : fmt::format("--types={} --sizes={} --input={} ",
                                                        type->name, n, shell_quote(pattern));
  if (operation->is_case() && pattern != model::default_input) text += "--input=" + pattern + " ";
  text += fmt::format("--seed={}", seed);
  for (const auto* values : {&operation_axes, &implementation_axes}) {
    for (const axis_value& value : *values) {
      if (!value.is_shown()) continue;
      text += fmt::format(" --{}={}", value.axis->flag_name(), shell_quote(value.text));
    }
  }
  return text;
}

}  // namespace clgauge
