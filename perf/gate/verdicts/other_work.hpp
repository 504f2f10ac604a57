#pragma once

// A case's row keeps its name when its arrays or tolerances are edited, but its time then means
// something else.

#include <optional>
#include <string>

#include "gate/data/side.hpp"

namespace clgauge::gate {

/// How `later` had other data than `earlier`, or a looser check. Empty if it had not, if that is
/// not known, or if either has no time.
std::optional<std::string> other_work(const row_result& earlier, const row_result& later);

/// If it has not, other work is no reason for `later` to be slower.
bool has_more_data(const row_result& later, const row_result& earlier);

/// As `other_work`, but empty for rows of different names. Filters pair those because they differ.
std::optional<std::string> why_not_comparable(const row_result& baseline,
                                              const row_result& candidate);

}  // namespace clgauge::gate
