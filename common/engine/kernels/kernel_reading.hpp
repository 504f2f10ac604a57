#pragma once

#include "clgauge/device.hpp"
#include "source/reader.hpp"

namespace clgauge {

/// What Clang finds in the program, given the macros that the device's compiler defines: of the
/// kernel `name`, or of each if that is empty. Throws source::unreadable.
std::vector<source::kernel_reading> read_kernels(device& device, const program_source& program,
                                                 const std::string& name);

}  // namespace clgauge
