#include "gate/judgement/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "gate/judgement/comparability.hpp"
#include "support/errors.hpp"

namespace clgauge::gate {
namespace {

const row_evidence* find_row(const side& results, const std::string& name) {
  const auto row = results.rows.find(name);
  return row == results.rows.end() ? nullptr : &row->second;
}

side_time time_of(const row_evidence* row) {
  if (row == nullptr || row->failure || row->times.empty()) return {};
  return {typical_seconds(row->times), row->times.size()};
}

void mark_missing(judged_row& row, const side& candidate, const rules& rules) {
  row.kind = verdict::missing;
  auto reason = candidate.left_out.find(row.name);
  if (reason == candidate.left_out.end()) reason = candidate.left_out.find(short_name(row.name));
  if (reason != candidate.left_out.end()) row.notes.push_back({"left out", reason->second});
  row.fails_gate = std::ranges::none_of(
      rules.may_be_missing, [&](const row_pattern& pattern) { return pattern.matches(row.name); });
  if (!row.fails_gate) row.notes.push_back({"allowed to be missing"});
}

void advise(judged_row& row, const estimate& change, const method& method) {
  const std::size_t so_far = std::min(row.baseline.processes, row.candidate.processes);
  row.visible_slowdown = smallest_visible_slowdown(change, row.threshold);
  row.processes_needed = processes_to_settle(change, row.threshold, so_far);
  row.notes.push_back({row.visible_slowdown
                           ? fmt::format("could see {:+.1f}%", 100 * *row.visible_slowdown)
                           : "too few to see any slowdown"});
  row.notes.push_back({row.processes_needed
                           ? fmt::format("needs about {} {}", *row.processes_needed, method.unit)
                           : "too near the threshold for its noise"});
}

judged_row judge_row(const std::string& name, const both_sides& sides, const method& method,
                     const rules& rules, double alpha) {
  const row_evidence* baseline = find_row(sides.baseline, name);
  const row_evidence* candidate = find_row(sides.candidate, name);
  judged_row row;
  row.name = name;
  row.threshold = threshold_for(name, rules);
  row.baseline = time_of(baseline);
  row.candidate = time_of(candidate);
  if (candidate == nullptr) {
    mark_missing(row, sides.candidate, rules);
    return row;
  }
  const std::optional<std::string> excuse = rules.excused.reason_for(name);
  if (candidate->failure) {
    row.kind = verdict::failed;
    row.notes.push_back({"candidate", *candidate->failure});
    if (excuse) {
      row.notes.push_back({"known failure", *excuse});
    } else if (!candidate->reproduce.empty()) {
      row.notes.push_back({"to reproduce", candidate->reproduce});
    }
  } else if (candidate->times.empty()) {
    row.notes.push_back({"not run"});
  } else if (baseline == nullptr) {
    row.kind = verdict::added;
  } else if (!baseline->failure) {
    const estimate change = method.estimator(baseline->times, candidate->times, alpha);
    row.change = change;
    row.kind = classify(change, row.threshold);
    if (row.kind == verdict::inconclusive) advise(row, change, method);
  }
  if (baseline != nullptr && baseline->failure) {
    row.notes.push_back({"the baseline failed", *baseline->failure});
  }
  if (excuse && row.candidate.seconds) {
    row.notes.push_back({"passes, but is listed as a known failure", *excuse});
  }
  row.fails_gate = row.kind == verdict::slower || (row.kind == verdict::failed && !excuse) ||
                   (row.kind == verdict::inconclusive && rules.strict);
  return row;
}

void add_notes(judgement& result, const method& method, const rules& rules) {
  const auto any_row = [&](const auto& test) { return std::ranges::any_of(result.rows, test); };
  for (const row_threshold& rule : rules.row_thresholds) {
    if (any_row([&](const judged_row& row) { return rule.pattern.matches(row.name); })) continue;
    result.notes.push_back({"no row matches this threshold's pattern", rule.pattern.text()});
  }
  if (any_row([](const judged_row& row) { return row.change && row.change->spread_is_assumed; })) {
    result.notes.push_back(
        {"fewer than three runs a side cannot show how times move between processes, so that "
         "spread is assumed (--noise)"});
  }
  if (any_row([](const judged_row& row) { return row.processes_needed.has_value(); })) {
    result.notes.push_back({"to settle inconclusive rows, " + method.to_get_more});
  }
}

}  // namespace

int judgement::exit_status() const {
  if (std::ranges::any_of(rows, &judged_row::fails_gate)) return exit_failed;
  return shortfall ? exit_could_not_run : exit_passed;
}

method paired_method() {
  return {estimate_paired, "pairs", "raise --time_limit or choose fewer rows"};
}

method unpaired_method(double noise) {
  return {[noise](const times& baseline, const times& candidate, double alpha) {
            return estimate_unpaired(baseline, candidate, alpha, noise);
          },
          "runs a side", "give more files a side, or measure both sides with perf_gate run"};
}

judgement judge(const both_sides& sides, const method& method, const rules& rules) {
  judgement result;
  result.baseline_source = sides.baseline.source;
  result.candidate_source = sides.candidate.source;
  result.confidence = rules.confidence;
  const double alpha = alpha_per_row(sides, rules);
  for (const auto& [name, row] : sides.baseline.rows) {
    result.rows.push_back(judge_row(name, sides, method, rules, alpha));
  }
  for (const auto& [name, row] : sides.candidate.rows) {
    if (sides.baseline.rows.contains(name)) continue;
    result.rows.push_back(judge_row(name, sides, method, rules, alpha));
  }
  std::ranges::sort(result.rows, {}, [](const judged_row& row) {
    return std::tuple(!row.fails_gate, row.kind, row.change ? -row.change->log_ratio : 0.0,
                      std::string_view(row.name));
  });
  result.notes = changed_circumstances(sides);
  add_notes(result, method, rules);
  return result;
}

}  // namespace clgauge::gate
