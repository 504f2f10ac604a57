#pragma once

// A recorded case has nothing to tune but the sizes of its launch. So its run gets the axes
// local_x, local_y and local_z, whose first values are the recorded ones. Zeros leave it to the
// driver. Where the program seems to have padded a global size, global_x and so on can round it up
// anew.

#include "cases/description.hpp"
#include "clgauge/implementation.hpp"
#include "clgauge/kernel.hpp"

namespace clgauge::cases {

/// Does nothing unless the run is a single recorded launch of a fixed size.
void add_work_group_axes(const description& described, const run_description& run,
                         implementation_options& options);

/// Gives `prepared` the sizes that those axes have in `parameters`, if any. Throws
/// `does_not_fit` if the work-group is larger than recorded, for a kernel with local memory.
void apply_work_group_axes(const description& described, const launch_description& launch,
                           const parameter_values& parameters, device& device, kernel& prepared);

}  // namespace clgauge::cases
