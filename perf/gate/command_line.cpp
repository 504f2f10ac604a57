#include <CLI/CLI.hpp>
#include <algorithm>
#include <functional>

#include "gate/flag_values.hpp"
#include "gate/options.hpp"
#include "support/quantities.hpp"
#include "support/version.hpp"
#include "worker/supervisor.hpp"

namespace clgauge::gate {
namespace {

constexpr const char* examples = R"(Examples:
  perf_gate run --baseline old/perf_suite --candidate build/perf_suite -- --sizes=1M
  perf_gate run --baseline "env OCL_ICD_VENDORS=old.icd ./perf_suite" --candidate ./perf_suite
  perf_gate compare old.json new.json --threshold=3% --threshold='^sort/=10%'
  perf_gate compare --baseline old-*.json --candidate new-*.json --markdown gate.md

Exit status: 0 passed; 1 a row is slower, failed or missing; 2 no verdict, or an error.)";

using words = std::vector<std::string>;

void add_file(CLI::App& command, const std::string& flag, std::optional<std::string>& file,
              const std::string& help) {
  command
      .add_option_function<std::string>(
          flag, [&file](const std::string& path) { file = path; }, help)
      ->type_name("FILE");
}

void add_repeatable(CLI::App& command, const std::string& flag, const std::string& type,
                    const std::function<void(const std::string&)>& add, const std::string& help) {
  command
      .add_option_function<words>(
          flag, [add](const words& values) { std::ranges::for_each(values, add); }, help)
      ->type_name(type)
      ->allow_extra_args(false)
      ->take_all();
}

/// The default goes through `parse` too, so that the help shows the very value that is used.
void add_quantity(CLI::App& command, const std::string& flag, double& value,
                  double (*parse)(const std::string&, const std::string&),
                  const std::string& by_default, const std::string& help) {
  const auto store = [&value, flag, parse](const std::string& text) { value = parse(flag, text); };
  store(by_default);
  command.add_option_function<std::string>(flag, store, help)
      ->type_name(parse == parse_percent ? "PERCENT" : "TIME")
      ->default_str(by_default);
}

CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& help) {
  CLI::App& command = *app.add_subcommand(name, help);
  command.footer(examples);
  // A script's defaults can then be overridden by its caller.
  command.option_defaults()->take_last();
  return command;
}

void add_shared_flags(CLI::App& command, options& chosen) {
  gate::rules& rules = chosen.rules;
  add_repeatable(
      command, "--threshold", "[PATTERN=]PERCENT",
      [&rules](const std::string& text) { add_threshold(text, rules); },
      "The slowdown that matters (5%); with a pattern, for those rows, the last match winning");
  add_quantity(command, "--confidence", rules.confidence, parse_percent, "99%",
               "That the intervals of all rows hold together");
  command.add_flag("--strict", rules.strict, "Fail on inconclusive rows too");
  add_file(command, "--known_failures", chosen.known_failures_file,
           "Row patterns, with reasons, whose failure is excused");
  add_repeatable(
      command, "--allow_missing", "PATTERN",
      [&rules](const std::string& text) { rules.may_be_missing.emplace_back(text); },
      "Rows that the candidate drops on purpose");
  command.add_flag("--allow_different_devices", rules.allow_different_devices,
                   "Compare although the devices differ");
  command.add_flag("--allow_no_common_rows", rules.allow_no_common_rows,
                   "Go on although no row is on both sides");
  add_file(command, "--markdown", chosen.markdown_file, "Write a report for a pull request");
  add_file(command, "--junit", chosen.junit_file, "Write JUnit XML, a test case a row");
  add_file(command, "--json", chosen.json_file, "Write the verdicts as JSON");
}

void add_run_flags(CLI::App& command, live_options& live, options& chosen) {
  command.add_option("--baseline", live.typed_commands[0], "A suite, with any env and arguments")
      ->type_name("CMD")
      ->required();
  command.add_option("--candidate", live.typed_commands[1], "The suite to judge, likewise")
      ->type_name("CMD")
      ->required();
  command
      .add_option_function<std::string>(
          "--time_limit",
          [&live](const std::string& text) { live.time_limit = parse_time_limit(text); },
          "Start no measurement after this long; with +, except for rows that may be much slower")
      ->type_name("TIME[+]")
      ->run_callback_for_default()
      ->default_val("300s+");
  add_quantity(command, "--timeout", live.timeout_seconds, parse_seconds,
               std::to_string(static_cast<int>(worker::default_timeout_seconds)) + "s",
               "A side that is silent for this long has hung");
  add_file(command, "--save_baseline", chosen.save_files[0], "Write Google Benchmark JSON");
  add_file(command, "--save_candidate", chosen.save_files[1], "Write Google Benchmark JSON");
}

void add_compare_flags(CLI::App& command, stored_options& stored, words& two_files) {
  const auto add_files = [&](const char* flag, words& files, const char* help) {
    command.add_option(flag, files, help)->type_name("FILE")->take_all();
  };
  add_files("files", two_files, "The baseline's results, then the candidate's");
  add_files("--baseline", stored.baseline_files, "Or several runs of the baseline");
  add_files("--candidate", stored.candidate_files, "And several of the candidate");
  stored.metric = "real_time";
  command.add_option("--metric", stored.metric, "The time to judge")
      ->check(CLI::IsMember({"real_time", "cpu_time"}))
      ->capture_default_str();
  add_quantity(command, "--noise", stored.noise, parse_percent, "5%",
               "How far times may move between processes where the files cannot show it");
}

bool names_suite_output(const std::string& word) {
  return word == "--benchmark_out" || word.starts_with("--benchmark_out=");
}

live_options with_commands(live_options live, const words& suite_flags) {
  live.commands = {parse_command("--baseline", live.typed_commands[0]),
                   parse_command("--candidate", live.typed_commands[1])};
  for (words& command : live.commands) {
    command.insert(command.end(), suite_flags.begin(), suite_flags.end());
    if (std::ranges::any_of(command, names_suite_output)) {
      throw usage_error(
          "a suite writes no --benchmark_out under the gate; give --save_baseline FILE or "
          "--save_candidate FILE before the --");
    }
  }
  return live;
}

stored_options with_files(stored_options stored, const words& two_files) {
  if (two_files.size() == 2 && stored.baseline_files.empty() && stored.candidate_files.empty()) {
    stored.baseline_files = {two_files[0]};
    stored.candidate_files = {two_files[1]};
  } else if (!two_files.empty() || stored.baseline_files.empty() ||
             stored.candidate_files.empty()) {
    throw usage_error("compare takes either two files, or --baseline FILE... --candidate FILE...");
  }
  return stored;
}

/// Removes and returns what follows "--".
words take_suite_flags(words& arguments) {
  const auto dashes = std::ranges::find(arguments, "--");
  if (dashes == arguments.end()) return {};
  words suite_flags(dashes + 1, arguments.end());
  arguments.erase(dashes, arguments.end());
  return suite_flags;
}

}  // namespace

std::optional<options> parse_command_line(words arguments) {
  options chosen;
  live_options live;
  stored_options stored;
  words two_files;
  CLI::App app("Fails when a benchmark got slower, wrong or lost.", "perf_gate");
  app.set_version_flag("--version", "perf_gate " + version());
  app.footer(examples)->require_subcommand(0, 1);
  CLI::App& run = add_command(app, "run", "Measure two suites now; flags after -- go to both");
  add_run_flags(run, live, chosen);
  add_shared_flags(run, chosen);
  CLI::App& compare = add_command(app, "compare", "Judge stored Google Benchmark JSON");
  add_compare_flags(compare, stored, two_files);
  add_shared_flags(compare, chosen);

  const bool is_run = !arguments.empty() && arguments[0] == "run";
  const words suite_flags = is_run ? take_suite_flags(arguments) : words();
  try {
    std::ranges::reverse(arguments);  // CLI11 takes them from the back.
    app.parse(arguments);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw usage_error(error.what() + std::string(is_run ? "; a suite's flags go after --" : "") +
                      "; see --help");
  }
  if (chosen.rules.confidence < 0.5 || chosen.rules.confidence >= 1) {
    throw usage_error("--confidence must be at least 50% and below 100%");
  }
  if (chosen.known_failures_file)
    chosen.rules.excused = known_failures(*chosen.known_failures_file);
  if (run.parsed()) {
    chosen.command = with_commands(live, suite_flags);
  } else if (compare.parsed()) {
    chosen.command = with_files(stored, two_files);
  } else {
    throw usage_error("expected 'run' or 'compare'; see --help");
  }
  return chosen;
}

}  // namespace clgauge::gate
