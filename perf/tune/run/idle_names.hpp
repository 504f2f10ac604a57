#pragma once

#include "tune/run/confirmation.hpp"

namespace clgauge::tune {

/// Finds the names whose values make no difference to the winner, as when the source has a #define
/// of its own. Only noise has chosen those values, so the winner becomes its twin with the start's.
void reset_idle_names(contest& contest, ranking& ranked, confirmer& confirmer);

}  // namespace clgauge::tune
