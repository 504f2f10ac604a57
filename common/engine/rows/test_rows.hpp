#pragma once

// The sizes, shapes, inputs and tunings on which an implementation is tested: by verify_suite, and
// by perf_tune before a configuration may win.

#include <vector>

#include "engine/rows/suite_options.hpp"

namespace clgauge {

struct test_row {
  clgauge::row row;

  /// Whether its last call gets new inputs. That costs a second reference, so only some rows do.
  bool checks_unseen_inputs = false;

  /// Whether its tuning is a candidate that nobody asked for by name, and so may fail to build.
  bool is_candidate = false;
};

/// For a row with a device, with every combination of the axes' values. In a case, each value of
/// each name in [tune] comes up. Rows of one problem come one after another.
std::vector<test_row> test_rows_for(const row& start, const suite_options& options,
                                    std::size_t max_size);

/// For a row with a value on every axis, which keeps its tuning.
std::vector<test_row> test_rows_of_configuration(const row& chosen, const suite_options& options);

}  // namespace clgauge
