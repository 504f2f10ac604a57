#pragma once

// What the driver says of the kernels that a call has launched, and a hash of their sources.

#include <boost/compute/kernel.hpp>
#include <string>
#include <vector>

#include "clgauge/device.hpp"
#include "model/result.hpp"

namespace clgauge {

/// To be appended to a program's options, so that its build log gives registers and spills.
std::string options_for_kernel_info(const device& device);

/// Tells a program that the harness has built from those that a library builds by itself.
void note_program(device& device, const compute::program& program, const program_source& source);

/// In the order of `kernels`, without repeats. It may have to compile their programs again.
std::vector<model::kernel_info> describe_kernels(device& device,
                                                 const std::vector<compute::kernel>& kernels);

/// Of the texts and options of the kernels' programs. Empty if those do not cover all the sources:
/// a library has built one of the programs, or the driver has read an #include.
std::string source_hash(device& device, const std::vector<compute::kernel>& kernels);

}  // namespace clgauge
