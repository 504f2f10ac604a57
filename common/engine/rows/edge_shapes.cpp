#include "engine/rows/edge_shapes.hpp"

#include <algorithm>
#include <array>

#include "engine/rows/sweep.hpp"

namespace clgauge {
namespace {

/// Around the usual sizes of tiles and work-groups, and primes between them.
constexpr std::array<std::int64_t, 14> edges{1,  2,  3,  7,   16,  17,  31,
                                             33, 64, 97, 129, 255, 257, 1009};

/// The values to try in place of `target`, nearest first, for a `where` that wants a multiple or a
/// power of something.
std::vector<std::string> values_from(std::int64_t target, std::int64_t usual) {
  constexpr std::int64_t reach = 1024;
  std::vector<std::string> values;
  for (std::int64_t value = target; value < usual;
       value = value < target + reach
                   ? value + 1
                   : std::int64_t{1} << std::bit_width(static_cast<std::uint64_t>(value))) {
    values.push_back(std::to_string(value));
    if (value > INT64_MAX / 2) break;
  }
  values.push_back(std::to_string(usual));
  return values;
}

/// Whether its sizes can be worked out, and agree with its files.
bool can_be_declared(const row& row) try {
  return declare(row) != nullptr;
} catch (const usage_error&) {
  return false;
}

}  // namespace

std::vector<row> at_edge_shapes(const row& usual, const axis_lists& given) {
  const std::size_t axes = usual.operation_axes.size();
  if (usual.operation->has_fixed_shape || axes == 0) return {};
  // Each edge on all axes; then a different one on each, since a square hides swapped axes; and at
  // last the usual size less one, which ends in a partial tile after many whole ones.
  std::vector<std::vector<std::int64_t>> targets;
  for (std::size_t edge = 0; edge < edges.size(); ++edge) {
    targets.emplace_back(axes, edges[edge]);
    std::vector<std::int64_t>& mixed = targets.emplace_back();
    for (std::size_t axis = 0; axis < axes; ++axis)
      mixed.push_back(edges[(edge + 5 * axis) % edges.size()]);
  }
  std::vector<std::int64_t>& nearly_usual = targets.emplace_back();
  for (const axis_value& value : usual.operation_axes)
    nearly_usual.push_back(std::max(std::stoll(value.text) - 1, 1LL));

  std::vector<row> rows;
  for (const std::vector<std::int64_t>& target : targets) {
    std::vector<search_space::dimension> dimensions = space_around(usual).dimensions();
    for (std::size_t axis = 0; axis < axes; ++axis) {
      if (given.contains(dimensions[axis].name)) continue;
      dimensions[axis].values =
          values_from(target[axis], std::stoll(usual.operation_axes[axis].text));
    }
    const search_space space(dimensions, usual.implementation->options.where);
    const auto keep_first = [&](const search_space::point& at) {
      const row found = row_at(space, at, usual);
      if (can_be_declared(found)) rows.push_back(found);
      return false;
    };
    constexpr std::size_t most_steps = 1'000'000;
    space.for_each_allowed(keep_first, most_steps);
  }
  return rows;
}

}  // namespace clgauge
