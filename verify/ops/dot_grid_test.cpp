// The parameter space of BLAS dot products, beyond what the paired tests try.

#include "ops/dot/dot.hpp"

#include <gtest/gtest.h>

#include "engine/runner.hpp"
#include "engine/sweep.hpp"
#include "suite/expect_cases.hpp"
#include "suite/settings.hpp"

namespace clgauge::verify {
namespace {

using axis_lists = std::map<std::string, std::vector<std::string>>;

/// Every combination of `values`, at size `pair.n`.
struct grid {
  row pair;
  axis_lists values;
};

void PrintTo(const grid& grid, std::ostream* out) { *out << grid.pair.name(); }

std::string name_of(const testing::TestParamInfo<grid>& info) {
  const row& pair = info.param.pair;
  return fmt::format("{}_{}_{}_n{}", pair.operation->name, pair.implementation->name,
                     pair.type->name, pair.n);
}

/// --sizes and the axes' flags replace the built-in values.
std::vector<grid> grids(const std::vector<std::size_t>& sizes, axis_lists values) {
  const suite_options& options = settings::current().suite;
  for (const auto& [name, given] : options.axes) values[name] = given;
  std::vector<grid> all;
  for (const operation_entry* operation : operations()) {
    if (!operation->name.starts_with("dot")) continue;
    for (const implementation_entry* implementation : operation->implementations) {
      for (const element_type* type : chosen_types(*operation, options)) {
        for (const std::size_t n : options.sizes.empty() ? sizes : options.sizes) {
          all.push_back({{operation, implementation, type, n, "random", options.seed}, values});
        }
      }
    }
  }
  return all;
}

std::vector<row> cases_in(const grid& grid, const std::vector<std::string>& patterns) {
  suite_options options = settings::current().suite;
  options.axes = grid.values;
  std::vector<row> cases;
  row next = grid.pair;
  next.device = &chosen_device();
  for (const std::string& pattern : options.patterns.empty() ? patterns : options.patterns) {
    next.pattern = pattern;
    for (const auto& own : combinations(next.operation->axes, options, *next.device)) {
      next.operation_axes = own;
      for (const auto& further :
           combinations(next.implementation->options.axes, options, *next.device)) {
        next.implementation_axes = further;
        cases.push_back(next);
      }
    }
  }
  return cases;
}

class dot_grid : public testing::TestWithParam<grid> {};

TEST_P(dot_grid, is_right) { expect_right_results(cases_in(GetParam(), {"random"})); }

INSTANTIATE_TEST_SUITE_P(strides, dot_grid,
                         testing::ValuesIn(grids({1, 3, 5, 10, 11, 15, 16, 21, 23, 32, 33, 40, 45,
                                                  63, 333, 1024, 1025, 4096, 4223},
                                                 {{"incx", {"1", "-1", "33", "-33"}},
                                                  {"incy", {"1", "-1", "33", "-33"}},
                                                  {"offx", {"0", "100"}},
                                                  {"offy", {"0", "100"}},
                                                  {"off_result", {"0", "100"}}})),
                         name_of);

INSTANTIATE_TEST_SUITE_P(uneven, dot_grid,
                         testing::ValuesIn(grids({7, 4900}, {{"incx", {"1", "4", "-11"}},
                                                             {"incy", {"1", "3", "-2"}},
                                                             {"offx", {"1", "7"}},
                                                             {"offy", {"0", "3"}},
                                                             {"off_result", {"1"}}})),
                         name_of);

INSTANTIATE_TEST_SUITE_P(queues, dot_grid,
                         testing::ValuesIn(grids({513, 1025},
                                                 {{"queues", {"2", "3", "4", "5", "6", "7"}},
                                                  {"incx", {"1", "-3"}},
                                                  {"off_result", {"1"}}})),
                         name_of);

class dot_bound : public testing::TestWithParam<grid> {};

// The bound is tightest for short sums.
TEST_P(dot_bound, holds_for_1000_seeds) {
  std::vector<row> cases;
  for (row next : cases_in(GetParam(), {"real"})) {
    for (std::size_t draw = 0; draw < 1000; ++draw) {
      next.seed = GetParam().pair.seed + draw;
      next.n = 1 + draw * draw % std::max<std::size_t>(GetParam().pair.n, 1);
      cases.push_back(next);
    }
  }
  expect_right_results(cases);
}

INSTANTIATE_TEST_SUITE_P(real_data, dot_bound, testing::ValuesIn(grids({61}, {})), name_of);

}  // namespace
}  // namespace clgauge::verify
