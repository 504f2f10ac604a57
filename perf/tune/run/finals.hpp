#pragma once

#include "tune/run/bench.hpp"
#include "tune/run/trial_log.hpp"

namespace clgauge::tune {

/// About what the smallest finals would take: those of the best trial, one like it and the start.
double least_finals_seconds(const contest& contest, const bench& bench);

/// Times the fastest trials and the starting one again, interleaved and in fresh processes, and
/// sets `contest.finals`, whose winner is confirmed. If a trial fails while it is timed, the finals
/// start again, and without it unless it gets a second chance. `deadline` is by `wall_seconds`.
/// Throws usage_error, or worker::interrupted.
void hold_finals(contest& contest, bench& bench, trial_log& trial_log, double deadline);

}  // namespace clgauge::tune
