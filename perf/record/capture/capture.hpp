#pragma once

#include "record/options.hpp"
#include "record/progress.hpp"

namespace clgauge::record {

/// Turns snapshots into replayed cases in `folder`, for the largest kernels first. Afterwards each
/// kernel of `profile` has a case or a reason. An interrupt leaves the cases that are finished.
/// `so_far` has those of an earlier perf_record, and gets the new ones. Returns false if a
/// case could not be written, so that another try needs the data.
bool make_cases(profile& profile, const options& chosen, const recording_folder& folder,
                progress& so_far);

}  // namespace clgauge::record
