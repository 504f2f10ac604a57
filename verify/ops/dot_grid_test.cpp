// The parameter space of BLAS dot products, beyond what the paired tests try.

#include <fmt/format.h>

#include "engine/rows/sweep.hpp"
#include "suite/device_tests.hpp"

namespace clgauge::verify {
namespace {

/// A test for each implementation, type and size, with a case for every combination of `axes`.
/// --sizes, --input and the axes' flags replace these values.
struct grid {
  std::string suite;
  std::string name;
  std::vector<std::size_t> sizes;
  axis_lists axes;
  std::string pattern = "random";
  std::size_t seeds = 1;  ///< With several, each also gets a size of its own, up to the test's.
};

const std::vector<grid> grids{
    {"strides/dot_grid",
     "is_right",
     {1, 3, 5, 10, 11, 15, 16, 21, 23, 32, 33, 40, 45, 63, 333, 1024, 1025, 4096, 4223},
     {{"incx", {"1", "-1", "33", "-33"}},
      {"incy", {"1", "-1", "33", "-33"}},
      {"offx", {"0", "100"}},
      {"offy", {"0", "100"}},
      {"off_result", {"0", "100"}}}},
    {"uneven/dot_grid",
     "is_right",
     {7, 4900},
     {{"incx", {"1", "4", "-11"}},
      {"incy", {"1", "3", "-2"}},
      {"offx", {"1", "7"}},
      {"offy", {"0", "3"}},
      {"off_result", {"1"}}}},
    {"queues/dot_grid",
     "is_right",
     {513, 1025},
     {{"queues", {"2", "3", "4", "5", "6", "7"}}, {"incx", {"1", "-3"}}, {"off_result", {"1"}}}},
    // The error bound is tightest for short sums.
    {"real_data/dot_bound", "holds_for_1000_seeds", {61}, {}, "real", 1000}};

std::vector<test_case> cases_in(const grid& grid, row start, const suite_options& options) {
  axis_lists axes = options.axes;
  axes.insert(grid.axes.begin(), grid.axes.end());
  std::vector<test_case> cases;
  for (const std::string& pattern :
       options.patterns.empty() ? std::vector{grid.pattern} : options.patterns) {
    start.pattern = pattern;
    for_each_axis_value(start, axes, [&](row next) {
      for (std::size_t draw = 0; draw < grid.seeds; ++draw) {
        next.seed = start.seed + draw;
        if (grid.seeds > 1) next.n = 1 + draw * draw % std::max<std::size_t>(start.n, 1);
        cases.push_back({next});
      }
    });
  }
  return cases;
}

void add_grids(const options& options, std::vector<device_test>& tests) {
  const suite_options& given = options.suite;
  for (const grid& grid : grids) {
    for (row start : each_implementation_and_type(given)) {
      if (!start.operation->name.starts_with("dot")) continue;
      for (const std::size_t n : given.sizes.empty() ? grid.sizes : given.sizes) {
        start.n = n;
        tests.push_back({grid.suite,
                         fmt::format("{}/{}_{}_{}_n{}", grid.name, start.operation->name,
                                     start.implementation->name, start.type->name, n),
                         [start, &grid, &given](device& device) mutable {
                           start.device = &device;
                           return cases_in(grid, start, given);
                         }});
      }
    }
  }
}

[[maybe_unused]] const bool has_grids = add_test_source(add_grids);

}  // namespace
}  // namespace clgauge::verify
