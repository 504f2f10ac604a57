#include <fmt/format.h>

#include <csignal>
#include <future>

#include "gate/live/live_run.hpp"
#include "gate/options.hpp"
#include "gate/report/reports.hpp"
#include "gate/report/wording.hpp"
#include "gate/stored/stored_runs.hpp"
#include "gate/verdicts/comparability.hpp"
#include "model/output_files.hpp"
#include "model/printable.hpp"
#include "support/errors.hpp"
#include "worker/interrupt.hpp"

namespace clgauge::gate {
namespace {

/// The reports that the flags ask for. They show `result` as it is when they are written.
output_files reports_of(const judgement& result, const options& chosen,
                        std::vector<std::string> inputs, const std::vector<std::string>& more) {
  inputs.insert(inputs.end(), more.begin(), more.end());
  if (chosen.known_failures_file) inputs.push_back(*chosen.known_failures_file);
  output_files files("perf_gate", inputs);
  files.add(chosen.markdown_file, [&result] { return markdown_report(result); });
  files.add(chosen.junit_file, [&result] { return junit_report(result); });
  files.add(chosen.json_file, [&result] { return json_report(result); });
  return files;
}

int publish(const judgement& result, output_files& files) {
  return files.write(table_report(result)) ? result.exit_status() : exit_could_not_run;
}

int run_command(const live_options& live, const options& chosen) {
  judgement result;
  std::optional<live_run> run;
  output_files files =
      reports_of(result, chosen, live.commands[baseline_index], live.commands[candidate_index]);
  for (const std::size_t index : {baseline_index, candidate_index}) {
    files.add(chosen.save_files.at(index),
              [&run, index] { return json_text(run->result_file(index), 1) + "\n"; });
  }

  worker::catch_interrupts();
  double next_save = 0;
  run.emplace(live, chosen.rules).measure([&](bool ends_pair) {
    const double start = wall_seconds();
    if (files.empty() || (!ends_pair && start < next_save)) return;
    result = run->verdicts();
    files.write_partial();
    next_save = start + 100 * (wall_seconds() - start);  // Saving may take 1% of the time.
  });
  result = run->verdicts();
  return publish(result, files);
}

int run_command(const stored_options& stored, const options& chosen) {
  judgement result;
  output_files files = reports_of(result, chosen, stored.baseline_files, stored.candidate_files);
  const bool allow_different_devices = chosen.rules.allow_different_devices;
  const auto load = [&](const std::vector<std::string>& paths) {
    return std::async(std::launch::async, load_runs, paths, stored.metric, allow_different_devices);
  };
  auto baseline = load(stored.baseline_files);
  auto candidate = load(stored.candidate_files);
  const both_sides sides =
      merge_sides(baseline.get(), candidate.get(), stored.filters, allow_different_devices);
  require_common_row(sides, chosen.rules);
  result = judge(sides, unpaired_method(stored.noise), chosen.rules);
  return publish(result, files);
}

int run_command(const bisect_options& search, const options& chosen) {
  bisection_result found;
  output_files files = reports_of(found.verdicts, chosen, {}, {});
  worker::catch_interrupts();
  found = bisect(search, chosen.rules);
  std::string console = table_report(found.verdicts) + "\n";
  for (const remark& line : found.conclusion) {
    console += describe(std::vector{line}, printable) + "\n";
    found.verdicts.notes.push_back(line);
  }
  for (const judged_row& row : found.verdicts.rows) {
    if (found.exit_status != exit_failed || !row.fails_gate) continue;
    console += fmt::format("  {} {}: {}\n", name_of(row.kind), printable(short_name(row.name)),
                           describe(row, printable));
  }
  return files.write(console) ? found.exit_status : exit_could_not_run;
}

int run_command(const export_options& request, const options& /*chosen*/) {
  json file;
  output_files files("perf_gate", request.files);
  files.add(request.out, [&file] { return json_text(file, 1) + "\n"; });
  file = tracker_file(merge_runs(load_runs(request.files, "real_time", false)));
  return files.write("") ? exit_passed : exit_could_not_run;
}

}  // namespace
}  // namespace clgauge::gate

// NOLINTNEXTLINE(bugprone-exception-escape): `printable` parses only JSON that it has just written.
int main(int argc, char** argv) {
  using namespace clgauge;
  // A closed pipe or a limit on file sizes then fails one write, not the program.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  int status = exit_could_not_run;
  try {
    const auto chosen = gate::parse_command_line({argv + 1, argv + argc});
    if (!chosen) return exit_passed;
    status = std::visit([&](const auto& command) { return gate::run_command(command, *chosen); },
                        chosen->command);
  } catch (const std::exception& error) {
    print_error("perf_gate", printable(error.what()));
  }
  return worker::interrupt_signal() != 0 ? 128 + worker::interrupt_signal() : status;
}
