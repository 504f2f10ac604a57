#pragma once

// Uses of memory whose result OpenCL leaves undefined. They often work on the driver that a program
// was written on, so a replay there does not show them.

#include "record/capture/case_draft.hpp"

namespace clgauge::record {

/// Whether the launch changes read-only memory, or an image that it takes twice.
bool may_make_undefined_use(const snapshot_entry& snapshot);

/// Names the launch and what it does, or is empty. The draft must have been declared.
std::string undefined_use_in(const case_draft& draft);

}  // namespace clgauge::record
