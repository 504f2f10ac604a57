#pragma once

// Tests as lists of cases. The supervising process registers each test with GoogleTest; its worker
// makes the same list, and runs the cases.

#include <functional>
#include <string>
#include <vector>

#include "engine/checks/runner.hpp"
#include "suite/options.hpp"

namespace clgauge::verify {

struct test_case {
  clgauge::row row;

  /// Replaces the usual checks of the row. It throws wrong_result to fail the case.
  std::function<void(runner&, const clgauge::row&)> check{};

  // As in `test_row`.
  bool checks_unseen_inputs = false;
  bool is_candidate = false;
};

struct device_test {
  std::string suite;
  std::string name;
  std::function<std::vector<test_case>(device&)> cases;  ///< Called only in the worker.
};

/// Appends tests. `options` outlives them.
using test_source = void (*)(const options& options, std::vector<device_test>& tests);

/// Before `main`, for tests beside the paired ones.
bool add_test_source(test_source source);

/// The paired test of each operation, implementation and type, and then those of the sources.
std::vector<device_test> device_tests(const options& options);

}  // namespace clgauge::verify
