#pragma once

// Fitting the parameters to the user's device, with perf_tune --fit and --tuning_file.

#include <vector>

#include "ops/tuned/shared/tuning.hpp"

namespace clgauge::tuned {

/// The parameters that perf_tune searches for `row`. The first value of each is today's default.
std::vector<axis_definition> searched_parameters(const row& row);

/// Replaces the defaults that --tuning_file has values for. Unlike overrides, they may still shrink
/// to fit the device.
void apply_fitted_defaults(const row& row, tuning& chosen);

}  // namespace clgauge::tuned
