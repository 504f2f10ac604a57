#pragma once

#include "record/options.hpp"
#include "record/profile/profile.hpp"
#include "record/recording_folder.hpp"

namespace clgauge::record {

/// Turns snapshots into replayed cases in `folder`, for the largest kernels first. Afterwards each
/// kernel of `profile` has a case or a reason. An interrupt leaves the cases that are finished.
void make_cases(profile& profile, const options& chosen, const recording_folder& folder);

}  // namespace clgauge::record
