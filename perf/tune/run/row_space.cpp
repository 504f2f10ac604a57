#include "tune/run/row_space.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "support/text.hpp"

namespace clgauge::tune {
namespace {

search_space points_of(const worker::tuning_space& space) {
  std::vector<search_space::dimension> dimensions;
  for (const worker::tuning_axis& axis : space.axes) {
    for (const auto& parameter : axis.parameters) {
      dimensions.push_back({parameter.name, parameter.values});
    }
  }
  for (const model::axis_value& fixed : space.start.parameters) {
    dimensions.push_back({fixed.name, {fixed.text}});
  }
  return {std::move(dimensions), space.where};
}

json as_json(const worker::tuning_parameter& parameter, std::size_t index) {
  const std::string& text = parameter.values[index];
  return parameter.is_integer ? json(std::stoll(text)) : json(text);
}

/// Calls `visit(axis, parameter, index)` with the index of each parameter's value in `at`.
template <class Point, class Visit>
void for_each_value(const worker::tuning_space& space, Point& at, const Visit& visit) {
  auto index = at.begin();
  for (const worker::tuning_axis& axis : space.axes) {
    for (const auto& parameter : axis.parameters) visit(axis, parameter, *index++);
  }
}

}  // namespace

row_space::row_space(worker::tuning_space described)
    : described_(std::move(described)), points_(points_of(described_)) {
  const std::optional<point> first = points_.first_allowed();
  if (!first) throw usage_error("`where` allows no configuration of " + described_.start.problem);
  start_ = *first;
}

model::row_description row_space::row_at(const point& at) const {
  std::map<std::string, std::vector<std::string>> parts;
  for_each_value(described_, at, [&](const auto& axis, const auto& parameter, std::size_t index) {
    const std::string& value = parameter.values[index];
    if (parameter.name == axis.name) {
      parts[axis.name].push_back(value);
    } else if (index > 0) {
      parts[axis.name].push_back(parameter.name + "=" + value);
    }
  });
  model::row_description row = described_.start;
  row.tuning.clear();
  for (const worker::tuning_axis& axis : described_.axes) {
    const std::vector<std::string>& own = parts[axis.name];
    const std::string text = own.empty() ? axis.usual : fmt::format("{}", fmt::join(own, "+"));
    const bool is_shown = !axis.hides_usual || text != axis.usual;
    row.tuning.push_back({axis.name, text, axis.is_integer, is_shown});
    if (is_shown) row.reproduce += fmt::format(" --{}={}", axis.flag, shell_quote(text));
  }
  set_names(row);
  return row;
}

json row_space::values_at(const point& at) const {
  json values = json::object();
  for_each_value(described_, at, [&](const auto&, const auto& parameter, std::size_t index) {
    values[parameter.name] = as_json(parameter, index);
  });
  return values;
}

std::optional<point> row_space::point_with(const json& values) const {
  point at = start_;
  bool has_all = values.is_object();
  for_each_value(described_, at, [&](const auto&, const auto& parameter, std::size_t& index) {
    if (!has_all) return;
    const json value = values.value(parameter.name, json());
    const std::string text = value.is_string() ? value.get<std::string>() : json_text(value);
    const auto found = std::ranges::find(parameter.values, text);
    has_all = found != parameter.values.end();
    index = static_cast<std::size_t>(found - parameter.values.begin());
  });
  return has_all && points_.allows(at) ? std::optional(at) : std::nullopt;
}

std::string row_space::label_at(const point& at) const {
  std::vector<std::string> all;
  std::vector<std::string> varied;
  for_each_value(described_, at, [&](const auto&, const auto& parameter, std::size_t index) {
    all.push_back(parameter.name + "=" + parameter.values[index]);
    if (parameter.values.size() > 1) varied.push_back(all.back());
  });
  return fmt::format("{}", fmt::join(varied.empty() ? all : varied, " "));
}

std::string row_space::options_at(const point& at) const {
  std::vector<std::string> words;
  for_each_value(described_, at, [&](const auto& axis, const auto& parameter, std::size_t index) {
    if (axis.is_macro) words.push_back("-D" + parameter.name + "=" + parameter.values[index]);
  });
  return fmt::format("{}", fmt::join(words, " "));
}

bool row_space::is_searched(const std::string& name) const {
  return std::ranges::any_of(points_.dimensions(), [&](const search_space::dimension& each) {
    return each.name == name && each.values.size() > 1;
  });
}

point row_space::with_start_values(point at, const std::vector<std::string>& names) const {
  for (std::size_t index = 0; index < at.size(); ++index) {
    if (std::ranges::contains(names, points_.dimensions()[index].name)) at[index] = start_[index];
  }
  return at;
}

bool row_space::may_change_result(const point& at) const {
  bool may_change = false;
  for_each_value(described_, at, [&](const auto& axis, const auto&, std::size_t index) {
    may_change = may_change || (axis.may_change_result && index > 0);
  });
  return may_change;
}

}  // namespace clgauge::tune
