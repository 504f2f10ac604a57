// The sizes and inputs that the test of each operation, implementation and type tries.

#include <algorithm>
#include <set>

#include "engine/sweep.hpp"
#include "suite/device_tests.hpp"
#include "suite/edge_shapes.hpp"

namespace clgauge::verify {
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

/// For a case file: the shapes that perf_suite times, after the edge shapes below them.
std::vector<test_case> shapes_for(const row& start, const options& options) {
  std::vector<test_case> shapes;
  std::set<std::string> names;
  for_each_axis_value(start, options.suite.axes, [&](const row& usual) {
    std::vector<row> rows = at_edge_shapes(usual, options.suite.axes);
    rows.push_back(usual);
    for (const row& each : rows) {
      const bool is_too_large =
          !start.operation->has_fixed_shape && declare(each)->size() > options.max_size;
      if (!is_too_large && names.insert(each.name()).second) shapes.push_back({each});
    }
  });
  return shapes;
}

/// GoogleTest's filter gives a meaning to these two.
std::string as_test_name(std::string name) {
  std::ranges::replace_if(name, [](char each) { return each == '-' || each == '.'; }, '_');
  return name;
}

std::vector<test_case> cases_for(const row& start, const options& options) {
  if (start.operation->is_case()) return shapes_for(start, options);
  std::vector<test_case> cases;
  for_each_axis_value(start, options.suite.axes, [&](const row& row) {
    for (const auto& [n, pattern] : inputs_for(row, options.suite, options.max_size)) {
      test_case& added = cases.emplace_back(test_case{row});
      added.row.n = n;
      added.row.pattern = pattern;
    }
  });
  // Cases of one problem next to each other share its data and reference.
  std::ranges::stable_sort(
      cases, {}, [](const test_case& each) { return std::tie(each.row.n, each.row.pattern); });
  return cases;
}

std::vector<test_source>& test_sources() {
  static std::vector<test_source> sources;
  return sources;
}

}  // namespace

bool add_test_source(test_source source) { return test_sources().emplace_back(source) != nullptr; }

std::vector<device_test> device_tests(const options& options) {
  std::vector<device_test> tests;
  for (const row& row : each_implementation_and_type(options.suite)) {
    tests.push_back({as_test_name(row.operation->name),
                     as_test_name(row.implementation->name) +
                         (row.operation->is_case() ? "" : "_" + row.type->name),
                     [start = row, &options](device& device) mutable {
                       start.device = &device;
                       return cases_for(start, options);
                     }});
  }
  if (operations().front()->is_case()) return tests;  // The others are tests of operations.
  for (const test_source source : test_sources()) source(options, tests);
  return tests;
}

}  // namespace clgauge::verify
