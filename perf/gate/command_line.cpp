#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <filesystem>

#include "gate/options.hpp"
#include "support/flags.hpp"
#include "support/text.hpp"

namespace clgauge::gate {
namespace {

constexpr const char* description = R"(Fails when a benchmark got slower, wrong or lost.

  run      Measure two suites now
  compare  Judge stored Google Benchmark JSON, or the profiles of two recordings
  bisect   Find the commit that made rows slower or wrong
  export   Write one time a row, for Bencher or github-action-benchmark

run and bisect give any flag that is not their own to the suites, and all after --.)";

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

/// "5%" for all rows, or "PATTERN=5%" for some.
void add_threshold(const std::string& text, rules& rules) {
  const auto equals = text.rfind('=');
  if (equals == std::string::npos) {
    rules.threshold = parse_percent("--threshold", text);
    return;
  }
  const double threshold = parse_percent("--threshold", text.substr(equals + 1));
  rules.row_thresholds.push_back(
      {row_pattern(std::string(trim(text.substr(0, equals)))), threshold});
}

/// `parse_command` for a --suite that must depend on the checkout: a bare path is taken to lie in
/// it.
std::vector<std::string> parse_suite_in_checkout(const std::string& text) {
  using boost::algorithm::replace_all_copy;
  // Splitting into words refuses bare braces, so a byte that nobody types stands in for them.
  constexpr std::string_view stand_in = "\x1f";
  std::vector<std::string> words =
      parse_command("--suite", replace_all_copy(text, checkout_placeholder, stand_in));
  for (std::string& word : words) word = replace_all_copy(word, stand_in, checkout_placeholder);
  if (text.find(checkout_placeholder) != std::string::npos) return words;
  if (words[0] == "env" || words[0].starts_with('/')) {
    throw bad_value("--suite", text,
                    "it would be the same at every commit; write {} for the checkout");
  }
  words[0] = std::string(checkout_placeholder) + "/" + words[0];
  return words;
}

/// The two revisions of "GOOD..BAD". As in git, one that is left out is HEAD.
std::pair<std::string, std::string> parse_range(const std::string& text) {
  const std::size_t dots = text.find("..");
  if (dots == std::string::npos) throw bad_value("the range", text, "expected GOOD..BAD");
  const auto or_head = [](const std::string& name) { return name.empty() ? "HEAD" : name; };
  return {or_head(text.substr(0, dots)), or_head(text.substr(dots + 2))};
}

using words = std::vector<std::string>;
using text = const std::string&;
using flags = std::vector<flag>;

flag percent_flag(text name, text help, double& value) {
  return {name, "PERCENT", help,
          [name, &value](text it) { value = parse_percent("--" + name, it); }};
}

flag files_flag(text name, text help, words& files, flag::takes values = flag::takes::many) {
  return {name, "FILE", help, [&files](text path) { files.push_back(path); }, values};
}

flags judging_flags(options& chosen) {
  gate::rules& rules = chosen.rules;
  return {
      {"threshold", "[PATTERN=]PERCENT",
       "The slowdown that matters (5%); with a pattern, for those rows, the last match winning",
       [&rules](text value) { add_threshold(value, rules); }, flag::takes::each},
      percent_flag("confidence", "That the intervals of all rows hold together (99%)",
                   rules.confidence),
      switch_flag("strict", "Fail on inconclusive rows too", rules.strict),
      text_flag("known_failures", "FILE", "Row patterns, with reasons, whose failure is excused",
                chosen.known_failures_file),
      {"allow_missing", "PATTERN", "Rows that the candidate drops, or gives other work, on purpose",
       [&rules](text value) { rules.may_be_missing.emplace_back(value); }, flag::takes::each},
      switch_flag("allow_different_devices", "Compare although the devices differ",
                  rules.allow_different_devices),
      switch_flag("allow_no_common_rows", "Go on although no row is on both sides",
                  rules.allow_no_common_rows),
      text_flag("markdown", "FILE", "Write a report for a pull request", chosen.markdown_file),
      text_flag("junit", "FILE", "Write JUnit XML, a test case a row", chosen.junit_file),
      text_flag("json", "FILE", "Write the verdicts as JSON", chosen.json_file)};
}

flags filter_flags(row_filters& filters) {
  return {text_flag("baseline_filter", "PATTERN",
                    "Compare rows of different names: the baseline's are those that match this",
                    filters.baseline),
          text_flag("candidate_filter", "PATTERN",
                    "And the candidate's. Partners have the same name apart from the match",
                    filters.candidate)};
}

flags measuring_flags(live_options& live) {
  return {{"time_limit", "TIME[+]",
           "End by then; with +, except for rows that look slower (1s a row, at least 60s+)",
           [&live](text value) { live.time_limit = parse_time_limit(value); }},
          timeout_flag("A side that is silent for this long has hung", live.timeout_seconds)};
}

flags run_flags(live_options& live, options& chosen) {
  return {
      text_flag("baseline", "CMD", "A suite, with any env and arguments", live.typed_commands[0]),
      text_flag("candidate", "CMD", "The suite to judge, likewise", live.typed_commands[1]),
      text_flag("save_baseline", "FILE", "Write Google Benchmark JSON", chosen.save_files[0]),
      text_flag("save_candidate", "FILE", "Write Google Benchmark JSON", chosen.save_files[1])};
}

flags bisect_flags(bisect_options& search) {
  const auto set_range = [&search](text value) {
    if (!search.good.empty()) throw usage_error("bisect takes one range; see --help");
    std::tie(search.good, search.bad) = parse_range(value);
  };
  return {{"range", "GOOD..BAD", "A commit that passes, and a later one that does not", set_range,
           flag::takes::operands},
          text_flag("build", "CMD", "A shell command that builds a checkout", search.build_command),
          text_flag("suite", "CMD",
                    "The suite's path in the checkout, or a command with {} for the checkout",
                    search.live.typed_commands[0]),
          text_flag("repository", "FOLDER", "By default, the current one", search.repository)};
}

flags compare_flags(stored_options& stored, words& two_files) {
  const auto set_metric = [&stored](text value) {
    stored.metric = parse_choice("--metric", value, {"real_time", "cpu_time"});
  };
  return {
      files_flag("files", "The baseline's results, then the candidate's", two_files,
                 flag::takes::operands),
      files_flag("baseline", "Or several runs of the baseline", stored.baseline_files),
      files_flag("candidate", "And several of the candidate", stored.candidate_files),
      {"metric", "real_time|cpu_time", "The time to judge (real_time)", set_metric},
      percent_flag("noise",
                   "How far times may move between processes where the files cannot show it (5%)",
                   stored.noise)};
}

void require(text value, text what) {
  if (value.empty()) throw usage_error(what + " is required; see --help");
}

words with_suite_flags(words command, const words& suite_flags) {
  command.insert(command.end(), suite_flags.begin(), suite_flags.end());
  if (!std::ranges::contains(command, "benchmark_out", name_of_flag)) return command;
  throw usage_error(
      "a suite writes no --benchmark_out under the gate; give --save_baseline FILE or "
      "--save_candidate FILE to perf_gate run");
}

live_options with_commands(live_options live, const words& suite_flags) {
  auto& [baseline, candidate] = live.typed_commands;
  require(candidate, "--candidate");
  if (baseline.empty() && live.filters.are_given()) baseline = candidate;
  if (baseline.empty())
    throw usage_error("run needs --baseline, or filters that pick two sets of rows");
  live.commands = {with_suite_flags(parse_command("--baseline", baseline), suite_flags),
                   with_suite_flags(parse_command("--candidate", candidate), suite_flags)};
  return live;
}

bisect_options with_commands(bisect_options search, const words& suite_flags) {
  require(search.good, "a range GOOD..BAD");
  require(search.build_command, "--build");
  require(search.live.typed_commands[0], "--suite");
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
  // A recording's folder stands for its profile.
  for (words* side : {&baseline, &candidate}) {
    for (std::string& file : *side) {
      const std::filesystem::path profile = std::filesystem::path(file) / "profile.json";
      if (std::error_code ignored; !file.empty() && std::filesystem::exists(profile, ignored))
        file = profile;
    }
  }
  return stored;
}

}  // namespace

std::optional<options> parse_command_line(words arguments) {
  options chosen;
  const std::string verb = arguments.empty() ? "" : arguments.front();
  // Returns the flags for the suites.
  const auto parse = [&](text passed_prefix, const std::vector<flags>& groups) {
    command_line line{"perf_gate " + verb, description, examples, passed_prefix, {}};
    for (const flags& group : groups) line.flags.append_range(group);
    return line.parse({arguments.begin() + 1, arguments.end()});
  };
  row_filters filters;
  if (verb == "run") {
    live_options live;
    const auto passed =
        parse(command_line::any_other_flag, {run_flags(live, chosen), measuring_flags(live),
                                             filter_flags(filters), judging_flags(chosen)});
    if (!passed) return std::nullopt;
    live.filters = filters;
    chosen.command = with_commands(live, *passed);
  } else if (verb == "compare") {
    stored_options stored;
    words files;
    if (!parse("", {compare_flags(stored, files), filter_flags(filters), judging_flags(chosen)}))
      return std::nullopt;
    stored.filters = filters;
    chosen.command = with_files(stored, files);
  } else if (verb == "bisect") {
    bisect_options search;
    const auto passed =
        parse(command_line::any_other_flag,
              {bisect_flags(search), measuring_flags(search.live), judging_flags(chosen)});
    if (!passed) return std::nullopt;
    chosen.command = with_commands(search, *passed);
  } else if (verb == "export") {
    export_options request;
    const flags own{
        files_flag("files", "One or more runs of one build", request.files, flag::takes::operands),
        text_flag("out", "FILE", "The file to write", request.out)};
    if (!parse("", {own})) return std::nullopt;
    require(request.files.empty() ? "" : request.files[0], "a result file");
    require(request.out, "--out");
    chosen.command = request;
  } else {
    const command_line only_help{"perf_gate", description, examples, "", {}};
    if (verb.starts_with('-') && !only_help.parse({verb})) return std::nullopt;
    throw usage_error("expected run, compare, bisect or export; see --help");
  }
  if (chosen.rules.confidence < 0.5 || chosen.rules.confidence >= 1) {
    throw usage_error("--confidence must be at least 50% and below 100%");
  }
  if (chosen.known_failures_file)
    chosen.rules.excused = known_failures(*chosen.known_failures_file);
  // One implementation seldom has a row for every row of another.
  if (filters.are_given()) chosen.rules.may_be_missing.emplace_back(filters.baseline);
  return chosen;
}

}  // namespace clgauge::gate
