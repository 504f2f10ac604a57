#pragma once

#include "gate/data/side.hpp"

namespace clgauge::gate {

/// A result file for trackers that take every entry for a time: one entry for each timed row, and
/// none for aggregates or failures. Throws usage_error if no row has a time.
json tracker_file(const side& results);

}  // namespace clgauge::gate
