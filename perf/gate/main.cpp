#include <fmt/format.h>

#include <cstdio>
#include <filesystem>
#include <future>

#include "gate/evidence/live_run.hpp"
#include "gate/evidence/stored_runs.hpp"
#include "gate/judgement/comparability.hpp"
#include "gate/options.hpp"
#include "gate/report/escape.hpp"
#include "gate/report/reports.hpp"
#include "gate/report/saved_run.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "worker/interrupt.hpp"

namespace clgauge::gate {
namespace {

/// Before any work is done: each output must be writable, and no input or other output.
void check_outputs(const options& chosen, std::vector<std::string> in_use,
                   std::vector<std::optional<std::string>> outputs = {}) {
  if (chosen.known_failures_file) in_use.push_back(*chosen.known_failures_file);
  outputs.insert(outputs.end(), {chosen.markdown_file, chosen.junit_file, chosen.json_file});
  for (const auto& output : outputs) {
    if (!output) continue;
    const output_file writable(*output);
    for (const std::string& other : in_use) {
      if (other.empty() || !is_same_file(*output, other)) continue;
      throw usage_error(fmt::format("cannot write {}: this command already reads or writes it",
                                    shell_quote(*output)));
    }
    in_use.push_back(*output);
  }
}

int publish(const judgement& result, const options& chosen) {
  std::fputs(table_report(result).c_str(), stdout);
  std::fflush(stdout);
  if (chosen.markdown_file) output_file(*chosen.markdown_file).write(markdown_report(result));
  if (chosen.junit_file) output_file(*chosen.junit_file).write(junit_report(result));
  if (chosen.json_file) output_file(*chosen.json_file).write(json_report(result));
  return result.exit_status();
}

int run_gate(const live_options& live, const options& chosen) {
  std::vector<std::string> inputs = live.commands[baseline_index];
  inputs.insert(inputs.end(), live.commands[candidate_index].begin(),
                live.commands[candidate_index].end());
  check_outputs(chosen, inputs, {live.save_files.begin(), live.save_files.end()});

  worker::catch_interrupts();
  live_run run(live);
  require_comparable(run.sides(), chosen.rules);
  run.measure(chosen.rules);
  judgement result = judge(run.sides(), paired_method(), chosen.rules);
  result.shortfall = run.shortfall();
  const auto save = [&](std::size_t index, const side& measured) {
    const auto& file = live.save_files.at(index);
    if (file) output_file(*file).write(saved_run(run.greeting(index), measured));
  };
  const int status = publish(result, chosen);
  save(baseline_index, run.sides().baseline);
  save(candidate_index, run.sides().candidate);
  return status;
}

int run_gate(const stored_options& stored, const options& chosen) {
  std::vector<std::string> inputs = stored.baseline_files;
  inputs.insert(inputs.end(), stored.candidate_files.begin(), stored.candidate_files.end());
  check_outputs(chosen, inputs);

  const auto load = [&](const std::vector<std::string>& files) {
    return std::async(std::launch::async, load_runs, files, stored.metric,
                      chosen.rules.allow_different_devices);
  };
  auto baseline = load(stored.baseline_files);
  auto candidate = load(stored.candidate_files);
  const both_sides sides{baseline.get(), candidate.get()};
  require_comparable(sides, chosen.rules);
  return publish(judge(sides, unpaired_method(stored.noise), chosen.rules), chosen);
}

}  // namespace
}  // namespace clgauge::gate

int main(int argc, char** argv) {
  using namespace clgauge;
  int status = exit_could_not_run;
  try {
    const auto chosen = gate::parse_command_line({argv + 1, argv + argc});
    if (!chosen) return exit_passed;
    status = std::visit([&](const auto& evidence) { return gate::run_gate(evidence, *chosen); },
                        chosen->evidence);
  } catch (const std::exception& error) {
    print_error("perf_gate", gate::printable(error.what()));
  }
  return worker::interrupt_signal() != 0 ? 128 + worker::interrupt_signal() : status;
}
