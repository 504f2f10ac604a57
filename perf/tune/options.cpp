#include "tune/options.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "gate/live/suite_command.hpp"
#include "support/clock.hpp"
#include "support/flags.hpp"
#include "support/quantities.hpp"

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

/// "--time_limit" for "--time-limit=1".
std::string flag_in(const std::string& word) {
  std::string name = word.substr(0, word.find('='));
  if (name.starts_with("--")) std::replace(name.begin() + 2, name.end(), '-', '_');
  return name;
}

/// Moves the words that are not perf_tune's own to `others`.
std::vector<std::string> own_words(const std::vector<std::string>& words,
                                   const std::vector<flag>& flags,
                                   std::vector<std::string>& others) {
  std::vector<std::string> own;
  bool is_after_dashes = false;
  for (auto next = words.begin(); next != words.end();) {
    const std::string& word = *next++;
    if (word == "--" && !std::exchange(is_after_dashes, true)) continue;
    const std::string name = flag_in(word);
    const auto known = std::ranges::find(flags, name, [](auto& each) { return "--" + each.name; });
    const bool asks_for_help = word == "--help" || word == "-h" || word == "--version";
    // A worker writes no file, so --benchmark_out can only be meant for this program.
    const bool is_own =
        name == "--benchmark_out" || asks_for_help || (known != flags.end() && !is_after_dashes);
    (is_own ? own : others).push_back(word);
    const bool awaits_value =
        is_own && !asks_for_help && !known->value_name.empty() && name.size() == word.size();
    if (awaits_value && next != words.end() && *next != "--") own.push_back(*next++);
  }
  return own;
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
    const std::string name = flag_in(word);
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

std::optional<options> parse_options(const std::vector<std::string>& words) {
  using text = const std::string&;
  options chosen;
  chosen.max_workers = usable_cores();
  chosen.timeout_seconds = default_timeout_seconds;
  const auto set_json_file = [&](text path) {
    if (chosen.json_file) throw usage_error("--fit writes what --json does; give only one");
    chosen.json_file = path;
  };
  const command_line line{
      "perf_tune",
      "Finds the fastest correct configuration of a kernel.",
      examples,
      "--benchmark_filter",
      {{"suite", "COMMAND", "The benchmark suite (the perf_suite beside this program)",
        [&](text value) { chosen.suite = gate::parse_command("--suite", value); }},
       {"fit", "FILE", "Fit the built-in tuned kernels to the device, for --tuning_file=FILE",
        [&](text value) {
          set_json_file(value);
          chosen.fits_device = true;
        }},
       {"time_limit", "TIME", "For the whole run, such as 90s or 5m (a minute for each problem)",
        [&](text value) { chosen.time_limit = parse_seconds("--time_limit", value); }},
       {"exhaustive", "", "Try every configuration, however long that takes",
        [&](text) { chosen.is_exhaustive = true; }},
       {"restart", "", "Forget what earlier runs have tried",
        [&](text) { chosen.restarts = true; }},
       {"json", "FILE", "Write the winners", set_json_file},
       {"benchmark_out", "FILE", "Write all tried rows as a result file, for clgauge-report",
        [&](text value) { chosen.results_file = value; }},
       {"workers", "COUNT", "The most processes that compile at once (one for each core)",
        [&](text value) { chosen.max_workers = parse_positive("--workers", value, most_workers); }},
       {"timeout", "SECONDS", "The limit for a compile, and for a call until one is verified (120)",
        [&](text value) { chosen.timeout_seconds = parse_seconds("--timeout", value); }}}};
  if (!line.parse(own_words(words, line.flags, chosen.suite_flags))) return std::nullopt;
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
