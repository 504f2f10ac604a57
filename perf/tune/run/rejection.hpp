#pragma once

// What a failure does to a configuration, by the policy of comparison/blame.hpp.

#include <string>

#include "tune/run/contest.hpp"

namespace clgauge::tune {

/// Gives `tried` the failure's status. `occasion` is put before the reason.
void reject(trial& tried, const row_space& space, const model::row_error& cause,
            const std::string& occasion = "");

/// For a trial that has passed its screening. If the failure earns a second chance, the trial stays
/// verified, and the caller is to repeat the step.
void reject_unless_forgiven(trial& tried, const row_space& space, const model::row_error& cause,
                            const std::string& occasion);

/// Whether a rejected trial is to be screened again.
bool has_second_chance(const trial& tried);

/// Uses that chance up, and makes the trial ready for its screening.
void forgive(trial& tried);

}  // namespace clgauge::tune
