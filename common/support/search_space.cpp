#include "support/search_space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/container/small_vector.hpp>

namespace clgauge {

search_space::search_space(std::vector<dimension> dimensions,
                           const std::vector<std::string>& constraints)
    : dimensions_(std::move(dimensions)), numbers_(dimensions_.size()) {
  for (const std::string& text : constraints) {
    constraint& added = constraints_.emplace_back(constraint{expression(text), {}});
    for (const std::string& name : added.condition.names()) {
      const auto found = std::ranges::find(dimensions_, name, &dimension::name);
      if (found == dimensions_.end()) {
        throw expression_error(fmt::format("'{}' names {}, which is no axis", text, name));
      }
      const auto index = static_cast<std::size_t>(found - dimensions_.begin());
      added.dimensions.push_back(index);
      added.last_dimension = std::max(added.last_dimension, index);
      numbers_[index].resize(found->values.size());
      std::ranges::transform(found->values, numbers_[index].begin(),
                             [](const std::string& value) { return std::stoll(value); });
    }
  }
}

bool search_space::holds(const constraint& each, std::span<const std::size_t> indices) const {
  boost::container::small_vector<std::int64_t, 16> values;
  for (const std::size_t named : each.dimensions) values.push_back(numbers_[named][indices[named]]);
  return as_real(each.condition.evaluate(std::span(values.data(), values.size()))) != 0;
}

const expression* search_space::broken_constraint(std::span<const std::size_t> indices) const {
  for (const constraint& each : constraints_) {
    if (!holds(each, indices)) return &each.condition;
  }
  return nullptr;
}

bool search_space::allows(std::span<const std::size_t> indices) const try {
  return broken_constraint(indices) == nullptr;
} catch (const expression_error&) {
  return false;
}

bool search_space::passes_at(std::size_t dimension, std::span<const std::size_t> indices) const
    try {
  return std::ranges::all_of(constraints_, [&](const constraint& each) {
    return each.last_dimension != dimension || holds(each, indices);
  });
} catch (const expression_error&) {
  return false;
}

bool search_space::for_each_allowed(const std::function<bool(const point&)>& visit,
                                    std::size_t max_steps) const {
  point at(dimensions_.size());
  if (at.empty()) {
    if (allows(at)) visit(at);
    return true;
  }
  std::size_t depth = 0;
  for (std::size_t step = 0; step < max_steps; ++step) {
    if (at[depth] == dimensions_[depth].values.size()) {
      if (depth == 0) return true;
      at[depth--] = 0;
    } else if (passes_at(depth, at)) {
      if (depth + 1 < at.size()) {
        ++depth;
        continue;
      }
      if (!visit(at)) return true;
    }
    ++at[depth];
  }
  return false;
}

std::optional<search_space::point> search_space::first_allowed() const {
  std::optional<point> first;
  const auto keep = [&](const point& allowed) {
    first = allowed;
    return false;
  };
  if (for_each_allowed(keep, max_steps_to_first)) return first;
  throw usage_error(fmt::format(
      "`where` allows none of the first {} combinations; put allowed values first, or give them "
      "as flags",
      max_steps_to_first));
}

}  // namespace clgauge
