#pragma once

#include <deque>

#include "cases/case_array.hpp"

namespace clgauge::cases {

struct failed_reference : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Hands the inputs to the case's `command` as files, and takes the files that it writes as what
/// is expected. Throws failed_reference if it fails.
void run_reference_command(const description& described, const parameter_values& parameters,
                           std::deque<case_array>& arrays);

}  // namespace clgauge::cases
