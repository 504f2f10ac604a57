#include "gate/evidence/live_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "gate/evidence/context.hpp"
#include "gate/judgement/statistics.hpp"
#include "gate/report/escape.hpp"
#include "support/errors.hpp"
#include "worker/interrupt.hpp"
#include "worker/progress_line.hpp"

namespace clgauge::gate {
namespace {

std::string full_name(const worker::row_summary& row) { return row.name + name_suffix; }

usage_error cannot_run(const live_options& options, std::size_t index, const char* cause) {
  return usage_error{fmt::format("the {} ({}) cannot run: {}", side_names.at(index),
                                 options.typed_commands.at(index), cause)};
}

side announced_side(const live_options& options, std::size_t index,
                    const worker::greeting& greeting) try {
  side announced;
  announced.source = options.typed_commands.at(index);
  announced.context = read_context(greeting.context);
  for (const worker::row_summary& row : greeting.rows) {
    announced.rows[full_name(row)].reproduce = row.reproduce;
  }
  for (const auto& [name, reason] : greeting.left_out) announced.left_out[name] = reason;
  return announced;
} catch (const usage_error& error) {
  throw cannot_run(options, index, error.what());
}

bool has_run(const row_evidence& row) { return row.failure || !row.times.empty(); }

}  // namespace

live_run::live_run(const live_options& options)
    : time_limit_(options.time_limit), pair_(options.commands, options.timeout_seconds) {
  try {
    greetings_ = pair_.greetings();
  } catch (const side_failure& failure) {
    throw cannot_run(options, failure.index, failure.what());
  }
  sides_ = {announced_side(options, baseline_index, greetings_[baseline_index]),
            announced_side(options, candidate_index, greetings_[candidate_index])};
}

void live_run::measure(const rules& rules) {
  const double alpha = alpha_per_row(sides_, rules);
  std::vector<worker::row_summary> undecided = greetings_[candidate_index].rows;
  try {
    for (int pairs = 1; !undecided.empty(); ++pairs) {
      for (const worker::row_summary& row : undecided) {
        if (!has_time_for(full_name(row), alpha)) continue;
        worker::show_progress(fmt::format("{:.0f} of {:g} s, pair {}, {} undecided: {}",
                                          elapsed_seconds(), time_limit_.seconds, pairs,
                                          undecided.size(), printable(row.name)));
        measure_row(row);
      }
      pair_.restart();
      std::erase_if(undecided, [&](const worker::row_summary& row) {
        return !needs_evidence(full_name(row), rules, alpha) ||
               !has_time_for(full_name(row), alpha);
      });
    }
  } catch (const worker::interrupted&) {
    // The intervals hold wherever the run stops, so the finished pairs are still worth a report.
    pair_.restart();
  }
  worker::show_progress("");
}

std::optional<std::string> live_run::shortfall() const {
  if (worker::interrupt_signal() != 0) return "the run was interrupted";
  const auto& rows = sides_.candidate.rows;
  const auto not_run =
      std::ranges::count_if(rows, [](const auto& row) { return !has_run(row.second); });
  if (not_run > 0) {
    return fmt::format(
        "time ran out before {} of {} rows had run once; raise --time_limit or choose fewer rows",
        not_run, rows.size());
  }
  const bool any_pair =
      std::ranges::any_of(rows, [&](const auto& row) { return can_pair(row.first); });
  if (!any_pair && count_common_rows(sides_) > 0) {
    return "the baseline failed on every common row, so nothing was compared";
  }
  return std::nullopt;
}

bool live_run::can_pair(const std::string& name) const {
  const auto baseline = sides_.baseline.rows.find(name);
  return baseline != sides_.baseline.rows.end() && !baseline->second.failure;
}

bool live_run::needs_evidence(const std::string& name, const rules& rules, double alpha) const {
  const row_evidence& candidate = sides_.candidate.rows.at(name);
  if (!has_run(candidate)) return true;
  if (candidate.failure || !can_pair(name)) return false;
  return !is_settled(estimate_paired(sides_.baseline.rows.at(name).times, candidate.times, alpha),
                     threshold_for(name, rules));
}

bool live_run::has_time_for(const std::string& name, double alpha) const {
  if (elapsed_seconds() < time_limit_.seconds) return true;
  const std::size_t pairs = sides_.candidate.rows.at(name).times.size();
  return time_limit_.is_soft && std::isinf(sequential_critical_value(alpha, pairs));
}

void live_run::measure_row(const worker::row_summary& row) {
  const std::string name = full_name(row);
  row_evidence& candidate = sides_.candidate.rows.at(name);
  try {
    if (can_pair(name)) {
      const auto times = pair_.measure(row.name);
      sides_.baseline.rows.at(name).times.push_back(times[baseline_index]);
      candidate.times.push_back(times[candidate_index]);
    } else {
      candidate.times.push_back(pair_.measure_alone(candidate_index, row.name));
    }
  } catch (const side_failure& failure) {
    (failure.index == candidate_index ? candidate : sides_.baseline.rows.at(name)).failure =
        failure.what();
    pair_.restart();
  }
}

double live_run::elapsed_seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

}  // namespace clgauge::gate
