#pragma once

#include <string>
#include <vector>

#include "gate/data/row_filters.hpp"

namespace clgauge::gate {

/// The result files of one side, each the run of one process. Throws usage_error, naming the file,
/// if one is bad, repeats another or cannot be compared with another.
std::vector<side> load_runs(const std::vector<std::string>& files, const std::string& metric,
                            bool allow_different_devices);

/// One side from its runs, with doubts wherever they do not fit together.
side merge_runs(const std::vector<side>& runs);

/// Both sides from their runs, with a doubt if they share one. Throws as `load_runs` does.
both_sides merge_sides(const std::vector<side>& baseline, const std::vector<side>& candidate,
                       const row_filters& filters, bool allow_different_devices);

}  // namespace clgauge::gate
