#include "suite/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "cases/load.hpp"
#include "engine/stopwatch.hpp"
#include "suite/library_flags.hpp"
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

flag choice_flag(const std::string& name, const std::vector<std::string>& choices, std::string help,
                 const std::function<void(const std::string&)>& apply) {
  return {name, fmt::format("{}", fmt::join(choices, "|")), std::move(help),
          [=](const std::string& text) { apply(parse_choice("--" + name, text, choices)); }};
}

void refuse_contradictions(const options& chosen) {
  if (chosen.timer == "batch" && chosen.cache == "cold") {
    throw usage_error("--timer=batch queues calls back to back, so --cache=cold cannot hold");
  }
  if (chosen.runs_once && (!chosen.library.out.empty() || chosen.library.format != "console")) {
    throw usage_error(
        "--once measures no time, so it has no --benchmark_out or --benchmark_format");
  }
  if (!chosen.runs_once && std::ranges::count(chosen.suite.sizes, 0) > 0) {
    throw bad_value("--sizes", "0", "there is nothing to time; --once can check that size");
  }
}

}  // namespace

std::optional<options> parse_options(const std::string& program, std::vector<std::string> words) {
  using text = const std::string&;
  options chosen;
  chosen.program = program;
  const std::string name = std::filesystem::path(program).filename();
  std::vector<flag> own = cases::load(words, chosen.suite);
  own.insert(
      own.end(),
      {{"new_case", "FILE.cl", "Print a case file to start from, for the kernels in that file",
        [&](text value) { chosen.new_case_source = value; }},
       {"new_case_options", "OPTIONS", "The compiler's options for --new_case, such as -DKERNEL=3",
        [&](text value) { chosen.new_case_options = value; }},
       choice_flag("timer", timer_names,
                   "What a caller waits (default), the device's timestamps, or queued calls",
                   [&](text value) { chosen.timer = value; }),
       choice_flag("cache", {"warm", "cold"}, "cold evicts the caches before each call",
                   [&](text value) { chosen.cache = value; }),
       choice_flag("summary", {"largest", "all"}, "The sizes that the closing summary covers",
                   [&](text value) { chosen.summarizes_all_sizes = value == "all"; }),
       {"once", "", "One checked call a row, in this process: for debuggers and profilers",
        [&](text) { chosen.runs_once = true; }}});
  const row example = example_row();
  const command_line line{name, "Times OpenCL operations, and checks every timed result.",
                          fmt::format(fmt::runtime(examples), name, example.operation->name,
                                      example.implementation->name),
                          "--benchmark_", chosen.suite.flags(own)};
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
