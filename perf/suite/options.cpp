#include "suite/options.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cstdlib>
#include <filesystem>

#include "cases/load.hpp"
#include "suite/library_versions.hpp"
#include "support/quantities.hpp"
#include "support/text.hpp"
#include "worker/protocol.hpp"

namespace clgauge::perf {
namespace {

constexpr const char* examples = R"(Google Benchmark's flags work too, among them:
  --benchmark_filter=REGEX      --benchmark_list_tests
  --benchmark_out=FILE          --benchmark_format=console|json|csv
  --benchmark_repetitions=9     --benchmark_min_time=0.01

Examples:
  {0} --benchmark_filter=^{1}/ --benchmark_out=new.json
  {0} --case=blur.toml --width=640 --TILE=8,16
  {0} --device=gpu --sizes=2^10..2^28 --types=all --timer=device
  {0} --benchmark_filter=^{1}/{2}/ --sizes=2^24+1 --once --dump=failures

Exit status: 0 every row that ran was verified; 1 a row failed; 2 it could not run, or verified none.)";

// compare.py's U test wants nine.
constexpr const char* default_repetitions = "9";
constexpr const char* default_min_time = "0.01";

bool is_true(const std::string& value) {
  const std::vector<std::string> denials{"0", "f", "n", "false", "no", "off"};
  return std::ranges::count(denials, lower_case(value)) == 0;
}

/// Reads flags as the library does: the last one given, else its environment variable.
class flag_list {
 public:
  explicit flag_list(std::vector<std::string> flags) : flags_(std::move(flags)) {}

  std::string get(const std::string& name, const std::string& otherwise = "") const {
    const std::string flag = "--benchmark_" + name;
    for (auto word = flags_.rbegin(); word != flags_.rend(); ++word) {
      if (*word == flag) return "true";
      if (word->starts_with(flag + "=")) return word->substr(flag.size() + 1);
    }
    const char* variable = std::getenv(boost::to_upper_copy(flag.substr(2)).c_str());
    return variable != nullptr ? variable : otherwise;
  }

  /// For a flag that the harness carries out itself: the library gets `neutral` in its place.
  std::string take(const std::string& name, const std::string& otherwise,
                   const std::string& neutral) {
    std::string value = get(name, otherwise);
    const std::string flag = "--benchmark_" + name;
    std::erase_if(flags_, [&](const std::string& word) {
      return word == flag || word.starts_with(flag + "=");
    });
    flags_.push_back(flag + "=" + neutral);
    return value;
  }

  bool take_switch(const std::string& name) { return is_true(take(name, "false", "false")); }

  /// The library would print its usage and exit 0 for a value that is not one of `choices`.
  std::string take_choice(const std::string& name, const std::vector<std::string>& choices) {
    return parse_choice("--benchmark_" + name, take(name, choices.front(), choices.front()),
                        choices);
  }

  const std::vector<std::string>& words() const { return flags_; }

 private:
  std::vector<std::string> flags_;
};

/// Unlike the library, it takes the same forms in every version.
double parse_time(const std::string& flag, const std::string& given) {
  const bool is_zero = given == "0" || given == "0s" || given == "0.0";
  return is_zero ? 0 : parse_seconds(flag, given);
}

repetition_length parse_min_time(const std::string& given) {
  const std::string flag = "--benchmark_min_time";
  if (!given.ends_with('x')) return {.seconds = parse_time(flag, given)};
  const std::int64_t calls = parse_positive(flag, given.substr(0, given.size() - 1), max_count);
  return {.calls = static_cast<std::uint64_t>(calls)};
}

/// Reads the --benchmark_* flags that the harness carries out itself, and initialises Google
/// Benchmark with the others. Throws usage_error.
library_options initialize_library(const std::string& program, std::vector<std::string> words) {
  flag_list flags(std::move(words));
  library_options chosen;
  chosen.filter = flags.get("filter");
  chosen.context = flags.get("context");
  chosen.lists_tests = flags.take_switch("list_tests");
  const std::string color = flags.get("color", "auto");
  chosen.has_color = color == "auto"
                         ? isatty(STDOUT_FILENO) == 1 && std::getenv("NO_COLOR") == nullptr
                         : is_true(color);
  if (const std::string names = flags.get("perf_counters"); !names.empty()) {
    chosen.perf_counters = parse_list("--benchmark_perf_counters", names);
  }

  chosen.repetitions = static_cast<int>(parse_positive(
      "--benchmark_repetitions", flags.take("repetitions", default_repetitions, "1"), 1'000'000));
  chosen.length = parse_min_time(
      flags.take("min_time", default_min_time, before_1_8<library_run> ? "1" : "1s"));
  chosen.warm_up_seconds =
      parse_time("--benchmark_min_warmup_time", flags.take("min_warmup_time", "0", "0"));
  chosen.is_interleaved = flags.take_switch("enable_random_interleaving");
  if (is_true(flags.get("dry_run", "false"))) {
    chosen.repetitions = 1;
    chosen.length = {.calls = 1};
    chosen.warm_up_seconds = 0;
  }

  chosen.format = flags.take_choice("format", {"console", "json", "csv"});
  chosen.out = flags.take("out", "", "");
  chosen.out_format = flags.take_choice("out_format", {"json", "console", "csv"});
  if (!flags.get("time_unit").empty()) {
    chosen.time_unit = flags.take_choice("time_unit", {"ns", "us", "ms", "s"});
  }
  chosen.saved_style = {chosen.time_unit.empty() ? "ns" : chosen.time_unit,
                        flags.take_switch("report_aggregates_only")};
  chosen.shown_style = chosen.saved_style;
  chosen.shown_style.has_only_aggregates |= flags.take_switch("display_aggregates_only");
  pass_to_library(program, flags.words(), [](int* count, char** values) {
    benchmark::Initialize(count, values,
                          [] { throw usage_error("a --benchmark_* flag has a bad value"); });
  });
  return chosen;
}

void refuse_contradictions(const options& chosen) {
  if (chosen.suite.timer == "batch" && chosen.suite.cache == "cold") {
    throw usage_error("--timer=batch queues calls back to back, so --cache=cold cannot hold");
  }
  if (chosen.suite.runs_once &&
      (!chosen.library.out.empty() || chosen.library.format != "console")) {
    throw usage_error(
        "--once measures no time, so it has no --benchmark_out or --benchmark_format");
  }
  if (!chosen.suite.runs_once && std::ranges::count(chosen.suite.sizes, 0) > 0) {
    throw bad_value("--sizes", "0", "there is nothing to time; --once can check that size");
  }
}

}  // namespace

std::optional<options> parse_options(const std::string& program, std::vector<std::string> words) {
  options chosen;
  chosen.program = program;
  const std::string name = std::filesystem::path(program).filename();
  cases::load(words, chosen.suite);
  const row example = example_row();
  const command_line line{name, "Times OpenCL operations, and checks every timed result.",
                          fmt::format(fmt::runtime(examples), name, example.operation->name,
                                      example.implementation->name),
                          "--benchmark_", chosen.suite.flags(suite_kind::perf)};
  std::erase(words, worker::worker_flag);
  chosen.serves_tuner = std::erase(words, worker::tuning_flag) > 0;
  const auto library_flags = line.parse(words);
  if (!library_flags) return std::nullopt;
  chosen.library = initialize_library(program, *library_flags);
  refuse_contradictions(chosen);
  if (!chosen.library.out.empty()) chosen.suite.expect_not_an_input(chosen.library.out);
  return chosen;
}

}  // namespace clgauge::perf
