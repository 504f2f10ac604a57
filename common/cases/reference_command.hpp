#pragma once

#include <deque>

#include "cases/case_array.hpp"

namespace clgauge::cases {

/// Hands the inputs to the case's `command` as files, and takes the files that it writes as what
/// is expected. Throws std::runtime_error if it fails.
void run_reference_command(const description& described, const parameter_values& parameters,
                           std::deque<case_array>& arrays);

}  // namespace clgauge::cases
