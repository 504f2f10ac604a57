#pragma once

// Which of a kernel's saved launches becomes its case.

#include "record/profile/profile.hpp"

namespace clgauge::record {

/// One that may make undefined use of memory, if there is any. Otherwise a typical one: of the work
/// size that took the most time, a launch that changes the most outputs, and of those, but for the
/// very first, the one whose time is nearest to the median. Throws no_case if all are far smaller
/// than is usual.
const snapshot_entry& launch_for_case(const kernel_profile& kernel);

/// The program's launches of the snapshot's work size, or else those that are most like it.
const durations& launches_like(const kernel_profile& kernel, const snapshot_entry& snapshot);

/// The arguments that another launch has changed and this one has not. In a loop over the same
/// inputs, an output is right already.
std::vector<std::size_t> idle_outputs(const kernel_profile& kernel, const snapshot_entry& snapshot);

}  // namespace clgauge::record
