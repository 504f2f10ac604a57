#include "gate/live/live_run.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <ctime>

#include "gate/report/escape.hpp"
#include "gate/verdicts/comparability.hpp"
#include "model/result_file.hpp"
#include "worker/interrupt.hpp"
#include "worker/progress_line.hpp"

namespace clgauge::gate {
namespace {

/// A baseline that fails only now and then still shows whether the candidate is slower.
constexpr int max_failed_attempts = 3;

/// Ends a soft time limit for a row that no number of pairs would settle.
constexpr std::size_t max_pairs_past_limit = 50;

side listed_side(const std::string& source, const worker::hello& hello) {
  side listed;
  listed.source = source;
  listed.set_context(hello.context);
  for (const model::row& row : hello.rows) listed.rows[row.name + name_suffix].row = row;
  for (const auto& [name, reason] : hello.left_out) listed.leave_out(name, reason);
  return listed;
}

row_result* find_row(side& results, const std::string& name) {
  const auto row = results.rows.find(name);
  return row == results.rows.end() ? nullptr : &row->second;
}

}  // namespace

live_run::live_run(const live_options& options, const rules& rules)
    : time_limit_(options.time_limit),
      rules_(rules),
      workers_(options),
      sides_{listed_side(options.typed_commands[baseline_index], workers_.hello(baseline_index)),
             listed_side(options.typed_commands[candidate_index], workers_.hello(candidate_index))},
      alpha_(error_rates_for(sides_, rules)) {
  require_comparable(sides_.baseline, sides_.candidate, rules.allow_different_devices);
  require_common_row(sides_, rules);
}

void live_run::measure(const std::function<void(bool)>& on_progress) {
  std::vector<std::string> undecided;
  for (const model::row& row : workers_.hello(candidate_index).rows) {
    undecided.push_back(row.name + name_suffix);
  }
  try {
    for (int pairs = 1; !undecided.empty(); ++pairs) {
      for (const std::string& name : undecided) {
        if (!has_time_for(name)) continue;
        worker::show_progress(fmt::format("{:.0f} of {:g} s, pair {}, {} undecided: {}",
                                          elapsed_seconds(), time_limit_.seconds, pairs,
                                          undecided.size(), printable(short_name(name))));
        if (!workers_.measure(rows_to_measure(name))) ++failed_attempts_[name];
        on_progress(name == undecided.back());
      }
      workers_.stop();
      std::erase_if(undecided, [&](const std::string& name) {
        return rows_to_measure(name) == row_pair{} || !has_time_for(name);
      });
    }
    has_finished_ = true;
  } catch (const worker::interrupted&) {
    // The intervals hold wherever the run stops, so the finished pairs are still worth a report.
    workers_.stop();
  }
  worker::show_progress("");
}

judgement live_run::verdicts() const {
  judgement result = judge(sides_, paired_method(), rules_);
  const auto& rows = sides_.candidate.rows;
  const auto not_run =
      std::ranges::count_if(rows, [](const auto& row) { return !row.second.has_run(); });
  std::vector<remark>& reasons = result.why_incomplete;
  if (!has_finished_) {
    reasons.insert(reasons.begin(), {model::interrupted_reason});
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
  const worker::hello& hello = workers_.hello(index);
  std::vector<model::result> results = hello.left_out_results();
  for (const model::row& row : hello.rows) {
    const row_result& measured_row = measured.rows.at(row.name + name_suffix);
    model::result& result = results.emplace_back(static_cast<const model::result&>(measured_row));
    if (result.status != model::status::verified) result.samples.clear();
    if (measured_row.has_run()) continue;
    const row_result* candidate = sides_.candidate.find(row.name + name_suffix);
    const bool was_due = candidate != nullptr && !candidate->has_run();
    result.status = model::status::left_out;
    result.reason = was_due ? model::interrupted_reason : "the candidate gave no time to compare";
  }
  json context{{"date", fmt::format("{:%FT%T}+00:00", fmt::gmtime(std::time(nullptr)))}};
  context.update(hello.context);
  context["executable"] = measured.source;
  if (!has_finished_) context["interrupted"] = true;
  return model::result_file(context, results);
}

row_pair live_run::rows_to_measure(const std::string& name) {
  row_result* baseline = find_row(sides_.baseline, name);
  row_result* candidate = find_row(sides_.candidate, name);
  if (candidate->status != model::status::verified) return {};
  if (baseline == nullptr || (baseline->has_run() && baseline->samples.empty())) {
    // The row has nothing to be compared with, but must still be right.
    return {nullptr, candidate->has_run() ? nullptr : candidate};
  }
  const bool is_done =
      failed_attempts_[name] >= max_failed_attempts ||
      (candidate->has_run() &&
       is_settled(estimate_paired(*baseline, *candidate, alpha_), threshold_for(name, rules_)));
  return is_done ? row_pair{} : row_pair{baseline, candidate};
}

bool live_run::has_time_for(const std::string& name) const {
  if (elapsed_seconds() < time_limit_.seconds) return true;
  if (!time_limit_.is_soft) return false;
  const row_result& candidate = sides_.candidate.rows.at(name);
  if (!candidate.has_run()) return true;
  const estimate change = estimate_paired(sides_.baseline.rows.at(name), candidate, alpha_);
  const double threshold = threshold_for(name, rules_);
  return candidate.samples.size() < max_pairs_past_limit &&
         (may_have_doubled(change, threshold) || change.change() > threshold);
}

double live_run::elapsed_seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

}  // namespace clgauge::gate
