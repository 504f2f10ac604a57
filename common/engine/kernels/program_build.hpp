#pragma once

#include "clgauge/device.hpp"

namespace clgauge {

/// Has the driver build the program, and shows the compiler's warnings on stderr. Throws
/// program_build_failure, with the log; or does_not_fit if a kernel has too much local memory.
compute::program build_program(const program_source& source, device& device);

}  // namespace clgauge
