#pragma once

#include "tune/run/bench.hpp"
#include "tune/run/trial_log.hpp"

namespace clgauge::tune {

/// Tries the contest's configurations until none is left, or only the time for the finals, and adds
/// them to its trials. Each worker takes a second look at one of those, or else the search's next
/// proposal, as soon as it is free. `first` is one that is already running, and `deadline` is by
/// `wall_seconds`. Throws usage_error, or worker::interrupted; the finished trials are kept.
void screen(contest& contest, bench& bench, trial_log& trial_log, worker::supervisor first,
            double deadline, std::size_t max_workers);

}  // namespace clgauge::tune
