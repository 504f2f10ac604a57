#pragma once

#include <string>
#include <vector>

#include "tune/run/contest.hpp"

namespace clgauge::tune {

/// What a run has found so far.
// NOLINTNEXTLINE(bugprone-exception-escape): it misreads the noexcept members of the JSON type.
struct findings {
  json context = json::object();  ///< The host's and the suite's, as in a result file.
  std::string suite;              ///< Its command, quoted for a shell.
  std::vector<contest> contests;
};

/// The winner, its gain and ties, and the configurations that cannot win.
std::string console_report(const contest& contest, const std::string& suite);

/// What could not be checked, if anything.
std::string closing_notes(const findings& found);

/// For --json and --fit; docs/tune.md gives the format.
json winners_file(const findings& found);

/// All trials, as perf_suite would have saved them.
json results_file(const findings& found);

/// The winner against the starting configuration. Null if either is missing from the finals, or if
/// they are the same.
const rival* start_among(const ranking& ranking, const contest& contest);

/// "infeasible", "wrong", "crashed" and so on.
std::string status_name(model::status status);

}  // namespace clgauge::tune
