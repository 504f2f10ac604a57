#pragma once

#include "record/capture/replay.hpp"

namespace clgauge::record {

/// Makes the case start from poison in the elements that the kernel writes without reading them.
/// What the program had there is often right already, as zeros are, and an edit that lost the store
/// would pass. The draft must have passed a replay, and still does afterwards.
void poison_what_is_only_written(case_draft& draft, replayer& suite);

}  // namespace clgauge::record
