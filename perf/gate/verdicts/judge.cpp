#include "gate/verdicts/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <tuple>

#include "gate/verdicts/comparability.hpp"
#include "gate/verdicts/other_work.hpp"
#include "gate/verdicts/program_weights.hpp"
#include "gate/verdicts/rows_together.hpp"
#include "support/errors.hpp"

namespace clgauge::gate {
namespace {

bool is_absent(const row_result* row) { return row == nullptr || row->is_left_out(); }
bool is_timed(const row_result* row) { return row != nullptr && !row->samples.empty(); }

side_time time_of(const row_result* row) {
  return is_timed(row) ? side_time{row->typical_seconds(), row->samples.size()} : side_time{};
}

/// Why a side lacks some or all of a row's times.
void add_gaps(const row_result* result, const side& whole, const std::string& side_name,
              std::vector<remark>& notes) {
  if (result == nullptr) {
    if (whole.was_interrupted) notes.push_back({side_name + " was interrupted before it"});
    return;
  }
  if (result->has_failed()) {
    notes.push_back({side_name + " failed", result->reason});
  } else if (result->is_left_out()) {
    notes.push_back({side_name + " left it out", result->reason});
  } else if (result->samples.empty() && !result->reason.empty()) {
    notes.push_back({side_name + " cannot be judged", result->reason});
  }
  for (const remark& doubt : result->doubts) notes.push_back({side_name + ": " + doubt.own});
}

void advise(judged_row& row, const estimate& change, const method& method) {
  row.visible_slowdown = smallest_visible_slowdown(change, row.threshold);
  row.processes_needed = processes_to_settle(change, row.threshold);
  row.notes.push_back({row.visible_slowdown
                           ? fmt::format("could see {:+.1f}%", 100 * *row.visible_slowdown)
                           : "too few to see any slowdown"});
  row.notes.push_back({row.processes_needed
                           ? fmt::format("needs about {} {}", *row.processes_needed, method.unit)
                           : "too near the threshold for its noise"});
}

class row_judge {
 public:
  row_judge(const both_sides& sides, const method& method, const rules& rules)
      : sides_(sides),
        method_(method),
        rules_(rules),
        alpha_(alpha_per_row(sides, rules)),
        pooled_alpha_(method.pools_slower_rows ? pooled_alpha(sides, method.estimate_of, rules)
                                               : alpha_) {}

  judged_row operator()(const std::string& name) const {
    const row_result* baseline = sides_.baseline.find(name);
    const row_result* candidate = sides_.candidate.find(name);
    judged_row row;
    row.name = name;
    row.threshold = threshold_for(name, rules_);
    row.baseline = time_of(baseline);
    add_gaps(candidate, sides_.candidate, "the candidate", row.notes);
    if (is_absent(candidate)) {
      judge_absence(row, baseline);
    } else if (candidate->has_failed()) {
      judge_failure(row, *candidate);
    } else {
      judge_times(row, baseline, *candidate);
    }
    if (row.kind == verdict::left_out && baseline != nullptr && candidate != nullptr &&
        baseline->reason == candidate->reason) {
      row.notes = {{"by both sides", candidate->reason}};
    } else {
      add_gaps(baseline, sides_.baseline, "the baseline", row.notes);
    }
    row.fails_gate |=
        row.kind == verdict::slower || (row.kind == verdict::inconclusive && rules_.strict);
    return row;
  }

 private:
  void judge_absence(judged_row& row, const row_result* baseline) const {
    if (is_absent(baseline)) {
      row.kind = verdict::left_out;
    } else if (!sides_.candidate.was_interrupted) {
      row.kind = verdict::missing;
      row.fails_gate = !rules_.allows_missing(row.name);
      if (!row.fails_gate) row.notes.push_back({"allowed to be missing"});
    }
  }

  /// The row that the baseline ran is gone as surely as a missing one, so the same flag excuses it.
  void judge_other_work(judged_row& row, const std::string& difference) const {
    row.kind = verdict::not_comparable;
    row.fails_gate = !rules_.allows_missing(row.name);
    row.notes.push_back({"in the candidate", difference});
    row.notes.push_back({row.fails_gate ? "if that is meant, name the row in --allow_missing"
                                        : "allowed by --allow_missing"});
  }

  void judge_failure(judged_row& row, const row_result& candidate) const {
    row.kind = verdict::failed;
    if (const auto excuse = rules_.excused.reason_for(row.name)) {
      row.notes.push_back({"known failure", *excuse});
      return;
    }
    row.fails_gate = true;
    const std::string& reproduce = candidate.row.reproduce;
    if (!reproduce.empty()) row.notes.push_back({"to reproduce", reproduce});
  }

  void judge_times(judged_row& row, const row_result* baseline, const row_result& candidate) const {
    row.candidate = time_of(&candidate);
    if (!is_timed(&candidate)) {
      if (candidate.reason.empty()) row.notes.push_back({"not run"});
      row.may_hide_slowdown = !candidate.has_zero_time;
      return;
    }
    if (is_timed(baseline)) {
      if (const auto difference = why_not_comparable(*baseline, candidate)) {
        // The flag that excuses other work must not excuse a slowdown that the data do not explain.
        judged_row timed = row;
        if (rules_.allows_missing(row.name) && !has_more_data(candidate, *baseline)) {
          judge_change(timed, *baseline, candidate);
        }
        timed.kind == verdict::slower ? void(row = timed) : judge_other_work(row, *difference);
      } else {
        judge_change(row, *baseline, candidate);
      }
    } else if (!is_absent(baseline)) {
      // A row that the candidate repairs has nothing to be compared with.
      row.may_hide_slowdown = !baseline->has_failed();
    } else if (!sides_.baseline.was_interrupted) {
      row.kind = verdict::added;
    }
    if (const auto excuse = rules_.excused.reason_for(row.name)) {
      row.notes.push_back({"passes, but is listed as a known failure", *excuse});
    }
  }

  void judge_change(judged_row& row, const row_result& baseline,
                    const row_result& candidate) const {
    estimate change = method_.estimate_of(baseline, candidate, alpha_);
    if (pooled_alpha_ > alpha_ && classify(change, row.threshold) == verdict::inconclusive) {
      const estimate pooled = method_.estimate_of(baseline, candidate, pooled_alpha_);
      if (classify(pooled, row.threshold) == verdict::slower) {
        change = pooled;
        row.notes.push_back({"judged together with the other slower rows"});
      }
    }
    if (const auto difference = other_work(baseline, candidate)) {
      row.notes.push_back({"in the candidate", *difference});
    }
    row.change = deciding_change(change, row.threshold);
    row.spread_is_assumed = change.spread_is_assumed;
    row.kind = classify(change, row.threshold);
    if (row.kind == verdict::inconclusive) {
      advise(row, change, method_);
      row.may_hide_slowdown =
          may_have_doubled(change, row.threshold) ||
          change.by_mean.value > method_.max_estimate_per_threshold * row.threshold;
    }
    const bool has_doubts = !baseline.doubts.empty() || !candidate.doubts.empty() ||
                            !sides_.baseline.doubts.empty() || !sides_.candidate.doubts.empty();
    const bool is_cleared = row.kind == verdict::same || row.kind == verdict::not_slower;
    if (is_cleared && has_doubts && rules_.strict) {
      row.kind = verdict::inconclusive;
      row.notes.push_back({"looks no slower, but --strict does not trust these files"});
    }
  }

  const both_sides& sides_;
  const method& method_;
  const rules& rules_;
  double alpha_;
  double pooled_alpha_;
};

template <class Test>
std::vector<std::string> names_of(const judgement& result, Test test) {
  std::vector<std::string> names;
  for (const judged_row& row : result.rows) {
    if (test(row)) names.push_back(row.name);
  }
  return names;
}

void add_notes(judgement& result, const both_sides& sides, const method& method,
               const rules& rules) {
  std::vector<remark>& notes = result.notes = changed_context(sides.baseline, sides.candidate);
  notes.append_range(skipped_checks(sides));
  notes.append_range(compare_sources(sides));
  notes.append_range(sides.baseline.doubts);
  notes.append_range(sides.candidate.doubts);
  const auto any_row = [&](const auto& test) { return std::ranges::any_of(result.rows, test); };
  for (const row_threshold& rule : rules.row_thresholds) {
    if (any_row([&](const judged_row& row) { return rule.pattern.matches(row.name); })) continue;
    notes.push_back({"no row matches this threshold's pattern", rule.pattern.text()});
  }
  const auto has_failed = [](const judged_row& row) { return row.kind == verdict::failed; };
  for (const std::string& sentence : rules.excused.tally(names_of(result, has_failed))) {
    notes.push_back({"known failures", sentence});
  }
  if (any_row(&judged_row::spread_is_assumed)) {
    notes.push_back(
        {"fewer than three runs a side cannot show how times move between processes, so that "
         "spread is assumed (--noise)"});
  }
  if (any_row([](const judged_row& row) { return row.processes_needed.has_value(); })) {
    notes.push_back({"to settle inconclusive rows, " + method.to_get_more});
  }
}

std::vector<remark> reasons_not_to_pass(const judgement& result, const both_sides& sides,
                                        const method& method) {
  std::vector<remark> reasons;
  if (sides.baseline.was_interrupted) reasons.push_back({"the baseline's run was interrupted"});
  if (sides.candidate.was_interrupted) reasons.push_back({"the candidate's run was interrupted"});
  if (const auto common = common_slowdown(result, method.max_common_estimate_per_threshold)) {
    reasons.push_back(*common);
  }
  const auto uncertain = names_of(result, std::mem_fn(&judged_row::may_hide_slowdown));
  const auto any_row = [&](const auto& test) { return std::ranges::any_of(result.rows, test); };
  if (!uncertain.empty()) {
    reasons.push_back({"a large slowdown is not ruled out for", first_few(uncertain)});
  } else if (!any_row([](const judged_row& row) { return row.candidate.seconds.has_value(); })) {
    reasons.push_back({"no row of the candidate was verified and timed"});
  } else if (count_common_rows(sides) > 0 && !any_row([](const judged_row& row) {
               return row.change || row.kind == verdict::not_comparable;
             })) {
    reasons.push_back({"no row has a time on both sides, so nothing was compared"});
  }
  return reasons;
}

}  // namespace

int judgement::exit_status() const {
  if (std::ranges::any_of(rows, &judged_row::fails_gate)) return exit_failed;
  return why_incomplete.empty() ? exit_passed : exit_could_not_run;
}

bool judgement::is_mostly_inconclusive() const {
  std::ptrdiff_t lead = 0;
  for (const judged_row& row : rows) {
    if (row.change) lead += row.kind == verdict::inconclusive ? 1 : -1;
  }
  return lead > 0;
}

method paired_method(const both_sides& sides) {
  return {.estimate_of = paired_estimator(sides),
          .unit = "pairs",
          .to_get_more = "raise --time_limit or choose fewer rows",
          .max_estimate_per_threshold = 2,
          .max_common_estimate_per_threshold = 1,
          .pools_slower_rows = false};
}

// Between two stored runs of an unchanged program, one row often differs by twice the threshold,
// and now and then all rows do.
method unpaired_method(double noise) {
  return {.estimate_of = unpaired_estimator(noise),
          .unit = "runs a side",
          .to_get_more = "give more files a side, or measure both sides with perf_gate run",
          .max_estimate_per_threshold = std::numeric_limits<double>::infinity(),
          .max_common_estimate_per_threshold = 3,
          .pools_slower_rows = true};
}

judgement judge(const both_sides& sides, const method& method, const rules& rules) {
  judgement result;
  result.baseline_source = sides.baseline.source;
  result.candidate_source = sides.candidate.source;
  result.confidence = rules.confidence;
  const row_judge judge_row(sides, method, rules);
  for (const auto& [name, row] : sides.baseline.rows) result.rows.push_back(judge_row(name));
  for (const auto& [name, row] : sides.candidate.rows) {
    if (!sides.baseline.rows.contains(name)) result.rows.push_back(judge_row(name));
  }
  weigh_by_program(sides, result);
  std::ranges::sort(result.rows, {}, [](const judged_row& row) {
    return std::tuple(!row.fails_gate, !row.may_hide_slowdown, row.kind, -row.program_share,
                      row.change ? -row.change->value : 0.0, std::string_view(row.name));
  });
  add_notes(result, sides, method, rules);
  result.why_incomplete = reasons_not_to_pass(result, sides, method);
  return result;
}

}  // namespace clgauge::gate
