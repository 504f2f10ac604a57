#pragma once

#include <string>

#include "gate/verdicts/judge.hpp"

namespace clgauge::gate {

std::string table_report(const judgement& result);

/// Short enough for a pull request comment: the best rows are cut if need be.
std::string markdown_report(const judgement& result);

std::string junit_report(const judgement& result);
std::string json_report(const judgement& result);

/// A result file for trackers that take every entry for a time: one entry for each timed row, and
/// none for aggregates or failures. Throws usage_error if no row has a time.
json tracker_file(const side& results);

}  // namespace clgauge::gate
