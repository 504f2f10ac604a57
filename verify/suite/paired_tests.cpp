// The test of each operation, implementation and type.

#include <algorithm>

#include "engine/rows/sweep.hpp"
#include "engine/rows/test_rows.hpp"
#include "suite/device_tests.hpp"

namespace clgauge::verify {
namespace {

/// GoogleTest's filter gives a meaning to these two.
std::string as_test_name(std::string name) {
  std::ranges::replace_if(name, [](char each) { return each == '-' || each == '.'; }, '_');
  return name;
}

std::vector<test_case> cases_for(const row& start, const options& options) {
  std::vector<test_case> cases;
  for (const test_row& each : test_rows_for(start, options.suite, options.suite.max_size)) {
    cases.push_back({each.row, {}, each.checks_unseen_inputs, each.is_candidate});
  }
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
