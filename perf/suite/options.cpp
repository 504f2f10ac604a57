#include "suite/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "cases/load.hpp"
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
