#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>

#include "host/host_context.hpp"
#include "model/output_files.hpp"
#include "model/printable.hpp"
#include "support/clock.hpp"
#include "support/text.hpp"
#include "tune/options.hpp"
#include "tune/report/reports.hpp"
#include "tune/run/finals.hpp"
#include "tune/run/screening.hpp"
#include "tune/run/time_shares.hpp"
#include "worker/interrupt.hpp"
#include "worker/progress_line.hpp"

namespace clgauge::tune {
namespace {

/// For finals that are held again, since a later problem has shown a finalist to be wrong.
constexpr double repeated_finals_seconds = 5;

/// For --fit: of the rows that read the same settings, the first of the largest stands for all.
std::vector<worker::tuning_space> one_for_each_family(std::vector<worker::tuning_space> spaces) {
  std::ranges::stable_sort(spaces, std::greater(), [](const auto& each) { return each.start.n; });
  std::set<std::string> fitted;
  std::erase_if(spaces, [&](const worker::tuning_space& space) {
    bool has_new_setting = false;
    for (const worker::tuning_axis& axis : space.axes) {
      for (const auto& each : axis.parameters) {
        if (each.name != axis.name && fitted.insert(each.name).second) has_new_setting = true;
      }
    }
    return !has_new_setting;
  });
  return spaces;
}

std::vector<contest> contests_to_hold(const worker::hello& suite, const options& chosen) {
  std::vector<contest> contests =
      contests_of(chosen.fits_device ? one_for_each_family(suite.spaces) : suite.spaces);
  order_by_share(contests);
  if (!contests.empty()) return contests;
  if (!suite.left_out.empty()) {
    throw usage_error(fmt::format("nothing to tune: {} is left out: {}", suite.left_out[0].name,
                                  suite.left_out[0].reason));
  }
  throw usage_error(
      "nothing to tune: the flags select no row with parameters to search; a case lists those "
      "under [tune], and a C++ implementation as .axes");
}

void hold_contest(contest& contest, const std::vector<tune::contest>& all, trial_log& trial_log,
                  worker::supervisor& suite, const options& chosen, double seconds) {
  const double start = wall_seconds();
  fmt::print(stderr, "Tuning {}{}\n", printable(contest.described().start.problem),
             contest.trials.empty()
                 ? ""
                 : fmt::format(", after {} configurations of earlier runs (--restart forgets them)",
                               contest.trials.size()));
  // The worker that has listed the problems is the first to work on one.
  worker::supervisor first = std::exchange(suite, suite.another());
  bench bench(contest, suite);
  screen(contest, bench, trial_log, std::move(first), start + seconds, chosen.max_workers);
  reject_what_failed_elsewhere(contest, all);
  const bool is_soft = chosen.time_limit && chosen.time_limit->is_soft;
  const double now = wall_seconds();
  const double ample =
      std::max(stopping_rule::ample_finals_seconds, stopping_rule::finals_share * (now - start));
  hold_finals(contest, bench, trial_log,
              is_soft ? now + ample : std::min(start + seconds, now + ample));
}

void tune_all(findings& found, worker::supervisor& suite, const options& chosen) {
  std::vector<contest>& contests = found.contests;
  std::deque<trial_log> trial_logs;
  for (contest& each : contests) {
    const std::optional<double> seconds =
        chosen.is_exhaustive ? forever
                             : seconds_for(contests, trial_logs.size(), chosen.time_limit);
    if (!seconds) break;
    trial_log& own = trial_logs.emplace_back(each, suite.hello().context, chosen.restarts);
    hold_contest(each, contests, own, suite, chosen, *seconds);
    worker::show_progress("");
  }
  for (; contests.size() > trial_logs.size(); contests.pop_back()) {
    found.untuned.insert(found.untuned.begin(), contests.back().described().start);
  }
  // A later problem may have shown a finalist of an earlier one to be wrong.
  for (std::size_t index = 0; index < contests.size(); ++index) {
    reject_what_failed_elsewhere(contests[index], contests);
    if (contests[index].finals) continue;
    bench bench(contests[index], suite);
    hold_finals(contests[index], bench, trial_logs[index],
                wall_seconds() + repeated_finals_seconds);
    worker::show_progress("");
  }
}

/// The files that the suite reads, and those that its command and flags may name.
std::vector<std::string> inputs_of(const options& chosen, const worker::hello& suite) {
  std::vector<std::string> inputs = chosen.worker_command();
  for (std::string& word : inputs) {
    if (word.starts_with("--")) word.erase(0, std::min(word.find('='), word.size() - 1) + 1);
  }
  inputs.insert(inputs.end(), suite.input_files.begin(), suite.input_files.end());
  return inputs;
}

int run(const options& chosen) {
  worker::catch_interrupts();
  worker::supervisor suite(chosen.worker_command(), chosen.timeout_seconds);
  findings found;
  output_files files("perf_tune", inputs_of(chosen, suite.hello()));
  files.add(chosen.json_file, [&] { return json_text(winners_file(found), 1) + "\n"; });
  files.add(chosen.results_file, [&] { return json_text(results_file(found), 1) + "\n"; });
  for (const std::string& word : chosen.suite) {
    found.suite += (found.suite.empty() ? "" : " ") + shell_quote(word);
  }

  found.contests = contests_to_hold(suite.hello(), chosen);
  found.context = host_context();
  found.context.update(suite.hello().context);
  found.context["executable"] = found.suite;

  bool could_run = true;
  try {
    tune_all(found, suite, chosen);
    suite.note_skipped_checks(found.context);
  } catch (const std::exception& error) {
    // What was found so far is still worth a report.
    worker::show_progress("");
    print_error("perf_tune", error.what());
    found.context["interrupted"] = true;
    could_run = false;
  }
  std::string console;
  for (const contest& each : found.contests) {
    if (!each.trials.empty()) console += "\n" + console_report(each, found.suite);
  }
  if (!console.empty()) console += closing_notes(found);
  if (console.empty() || !files.write(console) || !could_run) return exit_could_not_run;
  const auto has_winner = [](const contest& each) { return each.ranking().has_value(); };
  return std::ranges::all_of(found.contests, has_winner) ? exit_passed : exit_failed;
}

}  // namespace
}  // namespace clgauge::tune

int main(int argc, char** argv) {
  using namespace clgauge;
  wall_seconds();  // The time limit counts from here.
  int status = exit_could_not_run;
  try {
    const std::optional<tune::options> chosen = tune::parse_options({argv + 1, argv + argc});
    status = chosen ? tune::run(*chosen) : exit_passed;
  } catch (const std::exception& error) {
    print_error("perf_tune", error.what());
  }
  return worker::interrupt_signal() != 0 ? 128 + worker::interrupt_signal() : status;
}
