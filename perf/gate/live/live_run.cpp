#include "gate/live/live_run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "comparison/blame.hpp"
#include "gate/verdicts/comparability.hpp"
#include "gate/verdicts/other_work.hpp"
#include "gate/verdicts/program_weights.hpp"
#include "host/host_context.hpp"
#include "model/printable.hpp"
#include "support/errors.hpp"
#include "worker/interrupt.hpp"
#include "worker/progress_line.hpp"

namespace clgauge::gate {
namespace {

side listed_side(const live_options& options, std::size_t index, const worker::hello& hello) {
  side listed;
  listed.source = options.typed_commands.at(index);
  listed.set_context(hello.context);
  for (const model::row_description& row : hello.rows)
    listed.rows[row.name + name_suffix].row = row;
  for (const auto& [name, reason] : hello.left_out) listed.leave_out(name, reason);
  return listed;
}

both_sides chosen_rows(const live_options& options, const worker_pair& workers) {
  both_sides sides{listed_side(options, baseline_index, workers.hello(baseline_index)),
                   listed_side(options, candidate_index, workers.hello(candidate_index))};
  pair_rows(options.filters, sides);
  if (options.only_rows.empty()) return sides;
  for (side* each : {&sides.baseline, &sides.candidate}) {
    std::erase_if(each->rows,
                  [&](const auto& row) { return !options.only_rows.contains(row.first); });
  }
  return sides;
}

/// In the suite's own order, in which neighbours share their data.
std::vector<std::string> names_in(const worker::hello& hello) {
  std::vector<std::string> names;
  names.reserve(hello.rows.size() + hello.left_out.size());
  for (const model::row_description& row : hello.rows) names.push_back(row.name + name_suffix);
  for (const auto& row : hello.left_out) names.push_back(row.name + name_suffix);
  return names;
}

}  // namespace

live_run::live_run(const live_options& options, const rules& rules)
    : rules_(rules),
      workers_(options),
      sides_(chosen_rows(options, workers_)),
      plan_(options.time_limit, count_common_rows(sides_)) {
  require_comparable(sides_.baseline, sides_.candidate, rules.allow_different_devices);
  require_common_row(sides_, rules);
}

void live_run::measure(const std::function<void(bool)>& on_progress) {
  try {
    for (int number = 1;; ++number) {
      const std::vector<open_row> rows = plan_.next_pair(open_rows(), elapsed());
      if (rows.empty()) break;
      // The first pair replaces the guesses by the rows' real costs.
      if (number == 1 || (number == 2 && elapsed() > 20)) {
        worker::show_progress("");
        print_error("perf_gate", plan_.forecast(rows, elapsed()));
      }
      measure_with_one_pair(rows, number, on_progress);
      // Asking may launch a kernel, so it waits until these workers have timed their last row.
      if (number == 1) workers_.note_skipped_checks(sides_);
      workers_.stop();
    }
    why_unfinished_.reset();
  } catch (const comparison::environment_error& error) {
    why_unfinished_ = remark{"the run was cut short", error.what()};
  } catch (const worker::interrupted&) {
    // The verdicts hold wherever the run stops, so the finished pairs are still worth a report.
    why_unfinished_ = remark{model::interrupted_reason};
  }
  workers_.stop();
  worker::show_progress("");
}

row_pair live_run::sides_to_run(const std::string& name) {
  row_result* baseline = sides_.baseline.find(name);
  row_result* candidate = sides_.candidate.find(name);
  if (candidate == nullptr) return {};
  const auto unless_run = [](row_result* row) {
    return row == nullptr || row->has_run() ? nullptr : row;
  };
  const int failures = progress_[name].failed_attempts;
  // A row that the suite left out from the start was never attempted, and would not run now either.
  const bool is_baseline_worth_trying =
      baseline != nullptr && failures < failures_to_give_up(comparison::part::baseline, false) &&
      (failures > 0 || !baseline->is_left_out());
  if (candidate->status != model::status::verified) {
    // Whether the row fails or is left out on the baseline too is part of the answer. A bisection
    // drops a row that does, so one failure of the baseline must not settle that.
    const bool is_new_failure = candidate->has_failed() && !rules_.excused.reason_for(name);
    const bool tries_again =
        is_new_failure && is_baseline_worth_trying && baseline->samples.empty();
    return {tries_again ? baseline : unless_run(baseline), nullptr};
  }
  // A row that has nothing to be compared with must still be right.
  if (!is_baseline_worth_trying) {
    return {nullptr, unless_run(candidate)};
  }
  // Other work fails the gate whatever its time, or else it excuses a slowdown if it has more data.
  const bool needs_no_time = why_not_comparable(*baseline, *candidate) &&
                             (!rules_.allows_missing(name) || has_more_data(*candidate, *baseline));
  return needs_no_time ? row_pair{} : row_pair{baseline, candidate};
}

std::vector<open_row> live_run::open_rows() {
  const estimator estimate_of = paired_estimator(sides_);
  const double alpha = alpha_per_row(sides_, rules_);
  std::vector<open_row> rows;
  for (const std::string& name : names_in(workers_.hello(candidate_index))) {
    const auto [baseline, candidate] = sides_to_run(name);
    const row_result* row = candidate != nullptr ? candidate : baseline;
    if (row == nullptr) continue;
    if (row->samples.empty()) {
      rows.push_back({name, need::urgent, 0, guess_seconds(row->row)});
      continue;
    }
    const estimate change = estimate_of(*baseline, *row, alpha);
    const double threshold = threshold_for(name, rules_);
    const need wish = need_for_pairs(change, threshold);
    const bool may_stay_open = wish == need::wanted && !rules_.strict &&
                               is_negligible(row->row.program_share, change, threshold);
    if (wish == need::none || may_stay_open) continue;
    rows.push_back({name, wish, row->samples.size(), progress_[name].last_seconds});
  }
  // Time may run out, so a program's largest kernels come first.
  std::ranges::stable_sort(rows, std::greater(), [&](const open_row& row) {
    return sides_.candidate.find(row.name)->row.program_share;
  });
  return rows;
}

void live_run::measure_with_one_pair(const std::vector<open_row>& rows, int number,
                                     const std::function<void(bool)>& on_progress) {
  const double max_seconds = plan_.max_round_seconds(rows, elapsed());
  for (const open_row& row : rows) {
    if (!plan_.has_time_for(row, elapsed())) continue;
    worker::show_progress(fmt::format("{:.0f} of {:g} s, pair {}, {} undecided: {}", elapsed(),
                                      plan_.limit_seconds(), number, rows.size(),
                                      printable(short_name(row.name))));
    const round_limits limits{threshold_for(row.name, rules_), max_seconds};
    const double start = wall_seconds();
    row_progress& progress = progress_[row.name];
    const row_pair running = sides_to_run(row.name);
    const bool has_succeeded = workers_.measure(running, limits);
    if (!has_succeeded && running[baseline_index] != nullptr) ++progress.failed_attempts;
    progress.last_seconds = wall_seconds() - start;
    on_progress(&row == &rows.back());
  }
}

judgement live_run::verdicts() const {
  judgement result = judge(sides_, paired_method(sides_), rules_);
  const auto& rows = sides_.candidate.rows;
  const auto not_run =
      std::ranges::count_if(rows, [](const auto& row) { return !row.second.has_run(); });
  std::vector<remark>& reasons = result.why_incomplete;
  if (why_unfinished_) {
    reasons.insert(reasons.begin(), *why_unfinished_);
  } else if (not_run > 0) {
    reasons.insert(reasons.begin(),
                   {fmt::format("time ran out before {} of {} rows had run once; raise "
                                "--time_limit or choose fewer rows",
                                not_run, rows.size())});
  }
  return result;
}

json live_run::result_file(std::size_t index) const {
  const side& measured = index == baseline_index ? sides_.baseline : sides_.candidate;
  // With filters, the baseline's rows are filed under the candidate's names.
  std::map<std::string, model::result> by_own_name;
  for (const auto& [name, row] : measured.rows) {
    model::result& result = by_own_name[row.row.name + name_suffix] =
        static_cast<const model::result&>(row);
    if (index == baseline_index && row.is_left_out() && !row.samples.empty()) {
      result.status = model::status::verified;  // Only some of its processes left it out.
    }
    if (row.has_run()) continue;
    result.status = model::status::not_run;
    result.reason = sides_.candidate.rows.contains(name) ? model::interrupted_reason
                                                         : "the candidate has no such row";
  }
  const worker::hello& hello = workers_.hello(index);
  std::vector<model::result> results;
  for (const std::string& name : names_in(hello)) {
    if (by_own_name.contains(name)) results.push_back(by_own_name.at(name));
  }
  json context = host_context();
  context.update(measured.context);
  context["executable"] = measured.source;
  if (why_unfinished_) context["interrupted"] = true;
  return model::result_file(context, results);
}

}  // namespace clgauge::gate
