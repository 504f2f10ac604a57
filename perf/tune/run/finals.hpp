#pragma once

#include "tune/run/bench.hpp"
#include "tune/run/journal.hpp"

namespace clgauge::tune {

/// The finals take these even past their deadline, since fewer give no useful interval.
inline constexpr std::size_t least_finals_processes = 3;

/// The part of a problem's time that is kept for the finals.
inline constexpr double finals_share = 0.3;

/// About what the smallest finals would take: those of the best trial, one like it and the start.
double least_finals_seconds(const problem& problem, const bench& bench);

/// Times the fastest trials and the starting one again, interleaved and in fresh processes, and
/// sets `problem.finals`, whose winner is confirmed. If a trial fails while it is timed, the finals
/// start again, and without it unless it gets a second chance. `deadline` is by `wall_seconds`.
/// Throws usage_error, or worker::interrupted.
void hold_finals(problem& problem, bench& bench, journal& journal, double deadline);

}  // namespace clgauge::tune
