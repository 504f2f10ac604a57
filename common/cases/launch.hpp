#pragma once

#include <deque>

#include "cases/case_array.hpp"
#include "clgauge/implementation.hpp"
#include "clgauge/kernel.hpp"

namespace clgauge::cases {

/// Builds the kernels, checks and sets their arguments, and returns the call that launches them in
/// turn on `arrays`.
call prepare_launches(const description& described, const std::vector<launch_description>& launches,
                      const parameter_values& parameters, const std::deque<case_array>& arrays,
                      device& device);

/// What `prepare_launches` builds for one launch.
program_source program_for(const description& described, const launch_description& launch,
                           const parameter_values& parameters);

/// What the run needs and the device lacks, or "".
std::string why_device_cannot_launch(const description& described, const run_description& run,
                                     const device& device);

/// Evaluates all that needs no device. Throws usage_error if an expression is wrong.
void check_launches(const std::vector<launch_description>& launches,
                    const parameter_values& parameters);

/// The kernels of that call.
std::vector<kernel> prepare_kernels(const description& described,
                                    const std::vector<launch_description>& launches,
                                    const parameter_values& parameters,
                                    const std::deque<case_array>& arrays, device& device);

struct byte_range {
  std::size_t offset;
  std::size_t size;
};

/// Of a sub-buffer, or from an SVM pointer on. Throws std::invalid_argument unless it lies within
/// the array.
byte_range part_of(const data_argument& argument, const case_array& array,
                   const parameter_values& parameters);

}  // namespace clgauge::cases
