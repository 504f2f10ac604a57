#include "gate/report/reports.hpp"
#include "gate/report/wording.hpp"
#include "model/printable.hpp"

namespace clgauge::gate {
namespace {

template <class T>
json or_null(const std::optional<T>& value) {
  return value ? json(*value) : json();
}

json json_of(const side_time& time) {
  return {{"seconds", or_null(time.seconds)}, {"runs", time.processes}};
}

json interval_of(const std::optional<bounded_change>& change) {
  return change && std::isfinite(change->upper) ? json{change->lower, change->upper} : json();
}

json json_of(const judged_row& row) {
  return {{"name", row.name},
          {"verdict", name_of(row.kind)},
          {"fails_gate", row.fails_gate},
          {"may_hide_slowdown", row.may_hide_slowdown},
          {"threshold", row.threshold},
          {"program_share", row.program_share > 0 ? json(row.program_share) : json()},
          {"baseline", json_of(row.baseline)},
          {"candidate", json_of(row.candidate)},
          {"change", row.change ? json(row.change->value) : json()},
          {"interval", interval_of(row.change)},
          {"smallest_visible_slowdown", or_null(row.visible_slowdown)},
          {"runs_to_settle", or_null(row.processes_needed)},
          {"note", describe(row.notes, printable)}};
}

}  // namespace

std::string json_report(const judgement& result) {
  json document{{"schema", 1},
                {"exit_status", result.exit_status()},
                {"summary", headline(result, printable)},
                {"baseline", result.baseline_source},
                {"candidate", result.candidate_source},
                {"confidence", result.confidence},
                {"row_confidence", stopping_rule::own_confidence},
                {"notes", json::array()},
                {"rows", json::array()}};
  if (const auto& program = result.program) {
    document["program"] = {{"change", program->total.value},
                           {"interval", interval_of(program->total)},
                           {"measured_share", program->measured_share}};
  }
  for (const remark& note : result.notes) {
    document["notes"].push_back(describe(std::vector{note}, printable));
  }
  for (const judged_row& row : result.rows) document["rows"].push_back(json_of(row));
  return json_text(document, 1) + "\n";
}

}  // namespace clgauge::gate
