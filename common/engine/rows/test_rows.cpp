#include "engine/rows/test_rows.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <set>

#include "engine/rows/describe_row.hpp"
#include "engine/rows/sweep.hpp"
#include "model/row_description.hpp"

namespace clgauge {
namespace {

/// The first count that a float cannot hold.
constexpr std::size_t largest_size = (1 << 24) + 1;

using size_and_pattern = std::pair<std::size_t, std::string>;

/// Drivers compile many of Boost.Compute's kernels anew for each size, so the slow get fewer.
bool is_slow(const operation_entry& operation) {
  return operation.max_default_size_on_cpu < largest_size - 1;
}

std::set<std::size_t> sizes_for_first_pattern(const row& row) {
  if (is_slow(*row.operation)) {
    // PoCL also compiles anew for each work-group size, which it derives from the count.
    if (row.device->is_cpu()) return {0, 1, 2, 3, 256};
    return {0, 1, 3, 31, 32, 33, 256, 4096, (1 << 20) + 1};
  }
  std::set<std::size_t> sizes{0, 11, 97, 1009, 10007, 100003};
  for (std::size_t power = 2; power <= 1 << 16; power *= 2) {
    sizes.insert({power - 1, power, power + 1});
  }
  const data_source chance{"", row.seed};
  for (uint64_t draw = 0; draw < 4; ++draw) sizes.insert(chance.pick(200'000, draw));
  return sizes;
}

std::set<std::size_t> sizes_for_every_pattern(const row& row) {
  if (is_slow(*row.operation)) {
    if (row.device->is_cpu()) return {2, 4097};
    return {2, 257, 4097, 65537};
  }
  std::set<std::size_t> sizes{1, 2, 33, 1025, 65537, 524309};
  // Enough for each of a large GPU's work-groups to take several tiles.
  if (!row.device->is_cpu()) sizes.insert(1 << 23);
  return sizes;
}

std::set<size_and_pattern> built_in_inputs(const row& row, const std::vector<std::string>& patterns,
                                           std::size_t max_size) {
  std::set<size_and_pattern> inputs;
  for (const std::size_t n : sizes_for_first_pattern(row)) inputs.emplace(n, patterns.front());
  for (const std::size_t n : sizes_for_every_pattern(row)) {
    for (const std::string& pattern : patterns) inputs.emplace(n, pattern);
  }
  // A lost last element shows only if the answer depends on it.
  const std::size_t large = is_slow(*row.operation) && row.device->is_cpu() ? 65537 : largest_size;
  inputs.emplace(large, std::ranges::count(patterns, "last") > 0 ? "last" : patterns.front());
  const std::size_t most = max_default_size(*row.operation, *row.device);
  std::erase_if(inputs, [&](const size_and_pattern& input) {
    return input.first > most && input.first - 1 > most;
  });
  // An implementation's own boundaries are tried even past the sizes that are timed by default.
  if (const auto& boundaries = row.implementation->options.boundaries) {
    for (const std::size_t edge : boundaries(row)) {
      for (const std::size_t n : {edge - 1, edge, edge + 1}) inputs.emplace(n, patterns.front());
    }
  }
  std::erase_if(inputs, [&](const size_and_pattern& input) { return input.first > max_size; });
  return inputs;
}

std::set<size_and_pattern> inputs_for(const row& row, const suite_options& options,
                                      std::size_t max_size) {
  std::vector<std::string> patterns =
      options.patterns.empty() ? row.operation->patterns : options.patterns;
  if (std::ranges::none_of(declare(row)->footprints({}), &footprint::is_input)) patterns.resize(1);
  const std::vector<std::size_t>& sizes =
      options.sizes.empty() ? row.operation->sizes : options.sizes;
  if (sizes.empty()) return built_in_inputs(row, patterns, max_size);
  std::set<size_and_pattern> inputs;
  for (const std::size_t n : sizes) {
    const std::size_t capped = options.sizes.empty() ? std::min(n, max_size) : n;
    for (const std::string& pattern : patterns) inputs.emplace(capped, pattern);
  }
  return inputs;
}

void add_sizes(const row& start, const suite_options& options, std::size_t max_size,
               std::vector<test_row>& rows) {
  constexpr std::size_t most_for_unseen_inputs = 1 << 17;
  for (const auto& [n, pattern] : inputs_for(start, options, max_size)) {
    test_row& added = rows.emplace_back(
        test_row{start, pattern == model::default_input && n <= most_for_unseen_inputs});
    added.row.n = n;
    added.row.pattern = pattern;
  }
}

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

/// The row of a case at small, odd and edge shapes that its `where` allows. No axis grows past its
/// value in `usual`, and one that a flag has set keeps that value.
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

/// The edge shapes below `usual` and then that one, without those that are too large.
std::vector<row> shapes_up_to(const row& usual, const suite_options& options,
                              std::size_t max_size) {
  std::vector<row> shapes = at_edge_shapes(usual, options.axes);
  shapes.push_back(usual);
  std::erase_if(shapes, [&](const row& each) {
    return !usual.operation->has_fixed_shape && declare(each)->size() > max_size;
  });
  return shapes;
}

/// The first input at every shape, and the others at the largest.
void add_shapes(row usual, const suite_options& options, std::size_t max_size,
                std::vector<test_row>& rows) {
  const std::vector<std::string>& patterns =
      options.patterns.empty() ? usual.operation->patterns : options.patterns;
  usual.pattern = patterns.front();
  const std::vector<row> shapes = shapes_up_to(usual, options, max_size);
  if (shapes.empty()) return;
  for (const row& shape : shapes) {
    const bool is_largest = shape.operation_axes == shapes.back().operation_axes;
    rows.push_back({shape, is_largest && usual.pattern == model::default_input});
  }
  for (const std::string& pattern : patterns | std::views::drop(1)) {
    rows.emplace_back(test_row{shapes.back()}).row.pattern = pattern;
  }
}

/// For each value in [tune] that no flag has fixed: `usual` with that value, and with the first
/// values of the other names that `where` allows beside it.
std::vector<row> with_each_tuning_value(const row& usual, const axis_lists& given) {
  const auto is_free = [&](const axis_value& value) {
    return value.axis->runs_first_allowed && !value.axis->may_change_result &&
           !given.contains(value.axis->name);
  };
  std::set<std::pair<const axis_definition*, std::string>> tried;
  const auto note = [&](const row& each) {
    for (const axis_value& value : each.implementation_axes) tried.emplace(value.axis, value.text);
  };
  note(usual);
  std::vector<row> rows;
  for (const axis_value& varied : usual.implementation_axes | std::views::filter(is_free)) {
    for (const std::string& text : varied.axis->values) {
      if (tried.contains({varied.axis, text})) continue;
      row partial = usual;
      std::erase_if(partial.implementation_axes, is_free);
      partial.implementation_axes.push_back({varied.axis, text});
      if (const std::optional<row> allowed = with_first_allowed(partial)) {
        note(rows.emplace_back(*allowed));
      }
    }
  }
  return rows;
}

void add_candidates(const row& usual, const suite_options& options, std::size_t max_size,
                    std::vector<test_row>& rows) {
  for (row candidate : with_each_tuning_value(usual, options.axes)) {
    if (!options.patterns.empty()) candidate.pattern = options.patterns.front();
    std::vector<row> shapes = shapes_up_to(candidate, options, max_size);
    // The timed shape takes longest, and is checked whenever this tuning is timed.
    const auto is_timed = [&](const row& each) {
      return each.operation_axes == usual.operation_axes;
    };
    if (!std::ranges::all_of(shapes, is_timed)) std::erase_if(shapes, is_timed);
    for (const row& shape : shapes) {
      rows.push_back({.row = shape, .is_candidate = true});
    }
  }
}

/// Without repeats, and with the rows of one problem next to each other, so that they share its
/// data and reference. A case's problems keep the order in which they first come up.
std::vector<test_row> in_order(std::vector<test_row> rows) {
  if (rows.empty() || !rows.front().row.operation->is_case()) {
    std::ranges::stable_sort(
        rows, {}, [](const test_row& each) { return std::tie(each.row.n, each.row.pattern); });
    return rows;
  }
  std::set<std::string> names;
  std::map<std::string, std::size_t> places;
  std::map<std::size_t, std::vector<test_row>> by_problem;
  for (test_row& each : rows) {
    const model::row_description described = description_of(each.row);
    if (!names.insert(described.name).second) continue;
    const std::size_t place = places.try_emplace(described.problem, places.size()).first->second;
    by_problem[place].push_back(std::move(each));
  }
  return by_problem | std::views::values | std::views::join | std::ranges::to<std::vector>();
}

}  // namespace

std::vector<test_row> test_rows_for(const row& start, const suite_options& options,
                                    std::size_t max_size) {
  std::vector<test_row> rows;
  std::vector<test_row> candidates;
  for_each_axis_value(start, options.axes, [&](const row& usual) {
    if (!start.operation->is_case()) return add_sizes(usual, options, max_size, rows);
    add_shapes(usual, options, max_size, rows);
    add_candidates(usual, options, max_size, candidates);
  });
  rows.append_range(candidates);
  return in_order(std::move(rows));
}

std::vector<test_row> test_rows_of_configuration(const row& chosen, const suite_options& options) {
  // The flags for sizes, shapes and inputs have chosen what is timed, which is not all that must be
  // right.
  suite_options unrestricted = options;
  unrestricted.sizes.clear();
  unrestricted.patterns.clear();
  unrestricted.axes.clear();
  std::vector<test_row> rows;
  if (chosen.operation->is_case()) {
    add_shapes(chosen, unrestricted, SIZE_MAX, rows);
  } else {
    add_sizes(chosen, unrestricted, chosen.n, rows);
  }
  return in_order(std::move(rows));
}

}  // namespace clgauge
