#include "tune/options.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "support/flags.hpp"

namespace clgauge::tune {
namespace {

constexpr std::int64_t most_workers = 256;
constexpr int most_default_workers = 32;

/// Large enough to pass any cache, and small enough for most devices.
const std::vector<std::string> flags_to_fit{"--sizes=2^25", "--types=float32"};

constexpr const char* examples =
    R"(Any other flag goes to the suite, as does all after --. Among those:
  --case=FILE    --device=CHOICE    --timer=device    --benchmark_filter=REGEX
  --NAME=LIST    the problems to tune for, or the values of a parameter to search

Examples:
  perf_tune --case=gemm.toml --n=2048 --time_limit=2m --json best.json
  perf_tune --suite build/example_perf -- --benchmark_filter=transpose
  perf_tune --fit=my-device.json      # then: perf_suite --tuning_file=my-device.json

Exit status: 0 each problem has a winner; 1 no configuration of one was right; 2 it could not run.)";

std::size_t usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) return 1;
  return static_cast<std::size_t>(std::min(CPU_COUNT(&cores), most_default_workers));
}

/// A worker writes no file, so --benchmark_out is meant for this program even after "--".
void claim_result_file(std::vector<std::string>& words) {
  const auto found = std::ranges::find(words, "benchmark_out", name_of_flag);
  if (found == words.end()) return;
  const bool has_next_word = !found->contains('=') && found + 1 != words.end();
  std::rotate(std::find(words.begin(), found, "--"), found, found + (has_next_word ? 2 : 1));
}

void refuse_flags_without_effect(const options& chosen) {
  constexpr std::array only_for_suites{"--benchmark_format",
                                       "--benchmark_list_tests",
                                       "--benchmark_out_format",
                                       "--list_devices",
                                       "--list_operations",
                                       "--new_case",
                                       "--once"};
  for (const std::string& word : chosen.suite_flags) {
    const std::string name = "--" + name_of_flag(word);
    if (std::ranges::count(only_for_suites, name) > 0) {
      throw usage_error(name + " has no meaning here; give it to the suite itself");
    }
    if (name == "--case" && chosen.fits_device) {
      throw usage_error("--fit is for the built-in kernels; to save a case's winner, use --json");
    }
  }
}

}  // namespace

std::vector<std::string> options::worker_command() const {
  std::vector<std::string> command = suite;
  if (fits_device) command.insert(command.end(), flags_to_fit.begin(), flags_to_fit.end());
  command.push_back(fmt::format("--timeout={}", timeout_seconds));
  command.insert(command.end(), suite_flags.begin(), suite_flags.end());
  command.emplace_back(worker::tuning_flag);
  return command;
}

std::optional<options> parse_options(std::vector<std::string> words) {
  using text = const std::string&;
  options chosen;
  chosen.max_workers = usable_cores();
  const auto set_json_file = [&](text path) {
    if (chosen.json_file) throw usage_error("--fit writes what --json does; give only one");
    chosen.json_file = path;
  };
  const command_line line{
      "perf_tune",
      "Finds the fastest correct configuration of a kernel.",
      examples,
      command_line::any_other_flag,
      {{"suite", "COMMAND", "The benchmark suite (the perf_suite beside this program)",
        [&](text value) { chosen.suite = parse_command("--suite", value); }},
       {"fit", "FILE", "Fit the built-in tuned kernels to the device, for --tuning_file=FILE",
        [&](text value) {
          set_json_file(value);
          chosen.fits_device = true;
        }},
       {"time_limit", "TIME[+]",
        "For the whole run; with +, the finals may go on past it (60s a problem)",
        [&](text value) { chosen.time_limit = parse_time_limit(value); }},
       switch_flag("exhaustive", "Try every configuration, however long that takes",
                   chosen.is_exhaustive),
       switch_flag("restart", "Forget what earlier runs have tried", chosen.restarts),
       {"json", "FILE", "Write the winners", set_json_file},
       text_flag("benchmark_out", "FILE",
                 "Write all tried rows as a result file, for clgauge-report", chosen.results_file),
       {"workers", "COUNT", "The most processes that compile at once (one for each core)",
        [&](text value) { chosen.max_workers = parse_positive("--workers", value, most_workers); }},
       timeout_flag("The limit for a compile, and for a call until one is verified",
                    chosen.timeout_seconds)}};
  claim_result_file(words);
  const auto passed = line.parse(words);
  if (!passed) return std::nullopt;
  chosen.suite_flags = *passed;
  refuse_flags_without_effect(chosen);
  if (chosen.suite.empty()) {
    if (chosen.suite_flags.empty() && !chosen.fits_device) {
      throw usage_error("name what to tune, with --case, --suite or --fit; see --help");
    }
    const std::filesystem::path self = worker::this_program_with({}).front();
    chosen.suite = {self.parent_path() / "perf_suite"};
  }
  return chosen;
}

}  // namespace clgauge::tune
