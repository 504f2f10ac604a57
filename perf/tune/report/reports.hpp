#pragma once

#include <string>
#include <vector>

#include "comparison/program_change.hpp"
#include "tune/run/contest.hpp"

namespace clgauge::tune {

/// What a run has found so far.
// NOLINTNEXTLINE(bugprone-exception-escape): it misreads the noexcept members of the JSON type.
struct findings {
  json context = json::object();  ///< The host's and the suite's, as in a result file.
  std::string suite;              ///< Its command, quoted for a shell.
  std::vector<contest> contests;
  std::vector<model::row_description> untuned;  ///< A program's small kernels, which got no time.
};

/// What the winners together gain a recorded program. Nothing for other problems.
std::optional<comparison::program_change> gain_of_program(const findings& found);

/// The winner, its gain and ties, and the configurations that cannot win.
std::string console_report(const contest& contest, const std::string& suite);

/// What could not be checked or tuned, and the gain of a whole program.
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
