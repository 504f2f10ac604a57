#pragma once

#include <deque>

#include "cases/case_array.hpp"
#include "clgauge/implementation.hpp"

namespace clgauge::cases {

/// Builds the kernels, checks and sets their arguments, and returns the call that launches them in
/// turn on `arrays`.
call prepare_launches(const description& described, const std::vector<launch_description>& launches,
                      const parameter_values& parameters, const std::deque<case_array>& arrays,
                      device& device);

/// What `prepare_launches` builds for one launch.
program_source program_for(const description& described, const launch_description& launch,
                           const parameter_values& parameters);

/// Evaluates all that needs no device. Throws usage_error if an expression is wrong.
void check_launches(const std::vector<launch_description>& launches,
                    const parameter_values& parameters);

}  // namespace clgauge::cases
