#include "clgauge/row.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "clgauge/data_source.hpp"
#include "clgauge/detail/registry.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

std::string name_parts(const std::vector<axis_value>& values) {
  std::string parts;
  for (const axis_value& value : values) {
    if (value.is_shown()) parts += fmt::format("/{}:{}", value.axis->name, value.text);
  }
  return parts;
}

std::string pattern_part(const std::string& pattern) {
  return pattern == standard_patterns.front() ? "" : "/input:" + pattern;
}

}  // namespace

const std::string& row::axis_text(std::string_view name) const {
  for (const auto* values : {&operation_axes, &implementation_axes}) {
    for (const axis_value& value : *values) {
      if (value.axis->name == name) return value.text;
    }
  }
  throw std::invalid_argument(fmt::format("{} declares no axis '{}'", operation->name, name));
}

std::int64_t row::axis(std::string_view name) const { return std::stoll(axis_text(name)); }

std::string row::name() const {
  return fmt::format("{}/{}/{}/n:{}{}{}{}", operation->name, implementation->name, type->name, n,
                     name_parts(operation_axes), name_parts(implementation_axes),
                     pattern_part(pattern));
}

std::string row::problem_name() const {
  return fmt::format("{}/{}/n:{}{}{}", operation->name, type->name, n, name_parts(operation_axes),
                     pattern_part(pattern));
}

std::string row::flags() const {
  std::string text =
      fmt::format("--types={} --sizes={} --input={} --seed={}", type->name, n, pattern, seed);
  for (const auto* values : {&operation_axes, &implementation_axes}) {
    for (const axis_value& value : *values) {
      if (!value.is_shown()) continue;
      text += fmt::format(" --{}={}", value.axis->flag_name(), shell_quote(value.text));
    }
  }
  return text;
}

}  // namespace clgauge
