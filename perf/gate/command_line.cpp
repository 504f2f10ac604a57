#include <CLI/CLI.hpp>
#include <algorithm>
#include <functional>

#include "gate/flag_values.hpp"
#include "gate/options.hpp"
#include "support/clock.hpp"
#include "support/quantities.hpp"
#include "support/version.hpp"

namespace clgauge::gate {
namespace {

constexpr const char* examples = R"(Examples:
  perf_gate run --baseline old/perf_suite --candidate build/perf_suite -- --sizes=1M
  perf_gate run --baseline "env OCL_ICD_VENDORS=old.icd ./perf_suite" --candidate ./perf_suite
  perf_gate compare old.json new.json --threshold=3% --threshold='^sort/=10%'
  perf_gate compare --baseline old-*.json --candidate new-*.json --markdown gate.md
  perf_gate run --candidate ./perf_suite --baseline_filter=/boost/ --candidate_filter=/tuned/
  perf_gate bisect v1.0..main --build 'make -j' --suite build/my_perf -- --sizes=1M
  perf_gate export results.json --out tracker.json

Exit status: 0 passed; 1 a row is slower, failed, missing or not comparable;
2 no verdict, or an error.)";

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
      "Rows that the candidate drops, or gives other work, on purpose");
  command.add_flag("--allow_different_devices", rules.allow_different_devices,
                   "Compare although the devices differ");
  command.add_flag("--allow_no_common_rows", rules.allow_no_common_rows,
                   "Go on although no row is on both sides");
  add_file(command, "--markdown", chosen.markdown_file, "Write a report for a pull request");
  add_file(command, "--junit", chosen.junit_file, "Write JUnit XML, a test case a row");
  add_file(command, "--json", chosen.json_file, "Write the verdicts as JSON");
}

void add_filter_flags(CLI::App& command, row_filters& filters) {
  command
      .add_option("--baseline_filter", filters.baseline,
                  "Compare rows of different names: the baseline's are those that match this")
      ->type_name("PATTERN");
  command
      .add_option("--candidate_filter", filters.candidate,
                  "And the candidate's. Partners have the same name apart from the match")
      ->type_name("PATTERN");
}

void add_measuring_flags(CLI::App& command, live_options& live) {
  command
      .add_option_function<std::string>(
          "--time_limit",
          [&live](const std::string& text) { live.time_limit = parse_time_limit(text); },
          "End by then; with +, except for rows that look slower (1 s a row, at least 60 s, with "
          "+)")
      ->type_name("TIME[+]");
  add_quantity(command, "--timeout", live.timeout_seconds, parse_seconds,
               std::to_string(static_cast<int>(default_timeout_seconds)) + "s",
               "A side that is silent for this long has hung");
}

void add_run_flags(CLI::App& command, live_options& live, options& chosen) {
  command.add_option("--baseline", live.typed_commands[0], "A suite, with any env and arguments")
      ->type_name("CMD");
  command.add_option("--candidate", live.typed_commands[1], "The suite to judge, likewise")
      ->type_name("CMD")
      ->required();
  add_measuring_flags(command, live);
  add_filter_flags(command, live.filters);
  add_file(command, "--save_baseline", chosen.save_files[0], "Write Google Benchmark JSON");
  add_file(command, "--save_candidate", chosen.save_files[1], "Write Google Benchmark JSON");
}

void add_bisect_flags(CLI::App& command, bisect_options& search) {
  command
      .add_option_function<std::string>(
          "range",
          [&search](const std::string& text) {
            std::tie(search.good, search.bad) = parse_range(text);
          },
          "A commit that passes, and a later one that does not")
      ->type_name("GOOD..BAD")
      ->required();
  command.add_option("--build", search.build_command, "A shell command that builds a checkout")
      ->type_name("CMD")
      ->required();
  command
      .add_option("--suite", search.live.typed_commands[0],
                  "The suite's path in the checkout, or a command with {} for the checkout")
      ->type_name("CMD")
      ->required();
  command.add_option("--repository", search.repository, "By default, the current one")
      ->type_name("FOLDER");
  add_measuring_flags(command, search.live);
}

void add_export_flags(CLI::App& command, export_options& request) {
  command.add_option("files", request.files, "One or more runs of one build")
      ->type_name("FILE")
      ->take_all()
      ->required();
  command.add_option("--out", request.out, "The file to write")->type_name("FILE")->required();
}

void add_compare_flags(CLI::App& command, stored_options& stored, words& two_files) {
  const auto add_files = [&](const char* flag, words& files, const char* help) {
    command.add_option(flag, files, help)->type_name("FILE")->take_all();
  };
  add_files("files", two_files, "The baseline's results, then the candidate's");
  add_files("--baseline", stored.baseline_files, "Or several runs of the baseline");
  add_files("--candidate", stored.candidate_files, "And several of the candidate");
  add_filter_flags(command, stored.filters);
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

words with_suite_flags(words command, const words& suite_flags) {
  command.insert(command.end(), suite_flags.begin(), suite_flags.end());
  if (std::ranges::none_of(command, names_suite_output)) return command;
  throw usage_error(
      "a suite writes no --benchmark_out under the gate; give --save_baseline FILE or "
      "--save_candidate FILE to perf_gate run, before the --");
}

live_options with_commands(live_options live, const words& suite_flags) {
  auto& [baseline, candidate] = live.typed_commands;
  if (baseline.empty() && live.filters.are_given()) baseline = candidate;
  if (baseline.empty())
    throw usage_error("run needs --baseline, or filters that pick two sets of rows");
  live.commands = {with_suite_flags(parse_command("--baseline", baseline), suite_flags),
                   with_suite_flags(parse_command("--candidate", candidate), suite_flags)};
  return live;
}

bisect_options with_commands(bisect_options search, const words& suite_flags) {
  search.live.commands.fill(
      with_suite_flags(parse_suite_in_checkout(search.live.typed_commands[0]), suite_flags));
  return search;
}

stored_options with_files(stored_options stored, const words& files) {
  words& baseline = stored.baseline_files;
  words& candidate = stored.candidate_files;
  const bool has_sides = !baseline.empty() || !candidate.empty();
  if (!has_sides && !files.empty()) candidate = {files.back()};
  if (!has_sides && files.size() == 2) baseline = {files.front()};
  if (baseline.empty() && stored.filters.are_given()) baseline = candidate;
  if (files.size() > (has_sides ? 0 : 2) || baseline.empty() || candidate.empty()) {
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
  bisect_options search;
  export_options request;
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
  CLI::App& bisect = add_command(app, "bisect", "Find the commit that made rows slower or wrong");
  add_bisect_flags(bisect, search);
  add_shared_flags(bisect, chosen);
  CLI::App& exporting =
      add_command(app, "export", "Write one time a row, for Bencher or github-action-benchmark");
  add_export_flags(exporting, request);

  const bool runs_suites =
      !arguments.empty() && (arguments[0] == "run" || arguments[0] == "bisect");
  const words suite_flags = runs_suites ? take_suite_flags(arguments) : words();
  try {
    std::ranges::reverse(arguments);  // CLI11 takes them from the back.
    app.parse(arguments);
  } catch (const CLI::Success& help) {
    app.exit(help);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw usage_error(error.what() +
                      std::string(runs_suites ? "; a suite's flags go after --" : "") +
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
  } else if (bisect.parsed()) {
    chosen.command = with_commands(search, suite_flags);
  } else if (exporting.parsed()) {
    chosen.command = request;
  } else {
    throw usage_error("expected run, compare, bisect or export; see --help");
  }
  // One implementation seldom has a row for every row of another.
  for (const row_filters& filters : {live.filters, stored.filters}) {
    if (filters.are_given()) chosen.rules.may_be_missing.emplace_back(filters.baseline);
  }
  return chosen;
}

}  // namespace clgauge::gate
