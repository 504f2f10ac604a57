#pragma once

// How closely a case's outputs are compared on the recording's own device.

#include "record/capture/replay.hpp"

namespace clgauge::record {

/// Gives each output of `draft` the narrowest check that holds over many calls. Throws
/// model::row_error if there is no such check, or the case does not run.
void settle_checks(case_draft& draft, replayer& suite);

/// Such as "exact", or "hits in any order".
std::string describe_checks(const case_draft& draft);

}  // namespace clgauge::record
