#pragma once

#include <string>
#include <vector>

#include "suite/options.hpp"

namespace clgauge::perf {

/// Answers --export_case, through a worker. Throws usage_error, and then leaves no folder.
int export_chosen_row(const options& options, const std::vector<std::string>& words);

}  // namespace clgauge::perf
