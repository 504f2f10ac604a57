#pragma once

#include "cases/description.hpp"
#include "clgauge/row.hpp"

namespace clgauge::cases {

/// The names in [tune] whose value makes no difference to this row of `run`: no expression but
/// `where` uses them, and the preprocessor never expands them, say since the source has a #define
/// of its own. It costs a build for each name that is only a macro.
std::vector<std::string> idle_tuning_names(const description& described, const run_description& run,
                                           const row& row);

}  // namespace clgauge::cases
