#include "gate/report/wording.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include <utility>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace clgauge::gate {
namespace {

std::string percent(double fraction) {
  return fraction > 99.99 ? ">+9999%" : fmt::format("{:+.1f}%", 100 * fraction);
}

std::string interval(const bounded_change& change) {
  if (std::isinf(change.upper)) return "unbounded";
  return fmt::format("[{}, {}]", percent(change.lower), percent(change.upper));
}

std::string duration(const side_time& time) {
  return time.seconds ? format_seconds(*time.seconds) : "-";
}

}  // namespace

table_line cells_of(const judged_row& row, quoting quote) {
  return {name_of(row.kind),
          quote(short_name(row.name)),
          duration(row.baseline),
          duration(row.candidate),
          row.change ? percent(row.change->value) : "-",
          row.change ? interval(*row.change) : "-",
          fmt::format("{}+{}", row.baseline.processes, row.candidate.processes),
          describe(row.notes, quote)};
}

std::string describe(const judged_row& row, quoting quote) {
  std::vector<remark> notes = row.notes;
  if (row.change) {
    notes.insert(notes.begin(),
                 remark{fmt::format("{} {}, threshold {:g}%", percent(row.change->value),
                                    interval(*row.change), 100 * row.threshold)});
  }
  return describe(notes, quote);
}

std::string describe(const std::vector<remark>& notes, quoting quote) {
  std::string text;
  for (const auto& [own, quoted] : notes) {
    text += (text.empty() ? "" : "; ") + own;
    if (!quoted.empty())
      text += ": " + quote(boost::algorithm::replace_all_copy(quoted, "\n", "; "));
  }
  return text;
}

std::string headline(const judgement& result, quoting quote) {
  const int status = result.exit_status();
  std::string text = status == exit_passed   ? "PASSED"
                     : status == exit_failed ? "FAILED"
                                             : "INCOMPLETE";
  std::map<verdict, std::size_t> counts;
  for (const judged_row& row : result.rows) ++counts[row.kind];
  const char* separator = ":";
  for (const auto& [kind, count] : counts) {
    text += fmt::format("{} {} {}", std::exchange(separator, ","), count, name_of(kind));
  }
  if (status == exit_passed && result.is_mostly_inconclusive()) {
    text += "; that rules out only large slowdowns";
  }
  return result.why_incomplete.empty() ? text
                                       : text + "; " + describe(result.why_incomplete, quote);
}

std::vector<std::string> preamble(const judgement& result, quoting quote) {
  std::vector<std::string> lines{
      "baseline: " + quote(result.baseline_source), "candidate: " + quote(result.candidate_source),
      fmt::format("confidence: {:g}% for all slower and faster rows together, {:g}% for each "
                  "other row",
                  100 * result.confidence, 100 * stopping_rule::own_confidence)};
  for (const remark& note : result.notes) {
    lines.push_back("note: " + describe(std::vector{note}, quote));
  }
  return lines;
}

}  // namespace clgauge::gate
