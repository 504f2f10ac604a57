#include "suite/library_flags.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cstdlib>
#include <limits>

#include "suite/library_versions.hpp"
#include "support/quantities.hpp"
#include "support/text.hpp"

namespace clgauge::perf {
namespace {

// compare.py's U test wants nine.
constexpr const char* default_repetitions = "9";
constexpr const char* default_min_time = "0.01";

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

  void set(const std::string& name, const std::string& value) {
    const std::string start = "--benchmark_" + name + "=";
    std::erase_if(flags_, [&](const std::string& word) { return word.starts_with(start); });
    flags_.push_back(start + value);
  }

  /// The library would print its usage and exit 0 for a value that is not one of `choices`.
  std::string choice(const std::string& name, const std::vector<std::string>& choices) {
    std::string value = parse_choice("--benchmark_" + name, get(name, choices.front()), choices);
    set(name, value);
    return value;
  }

  const std::vector<std::string>& words() const { return flags_; }

 private:
  std::vector<std::string> flags_;
};

bool is_true(const std::string& value) {
  const std::vector<std::string> denials{"0", "f", "n", "false", "no", "off"};
  return std::ranges::count(denials, lower_case(value)) == 0;
}

/// Returns how long a repetition may take. 1.7 refuses the "s" that later versions ask for.
double settle_min_time(flag_list& flags) {
  const std::string given = flags.get("min_time", default_min_time);
  if (given.ends_with('x')) {
    if (!before_1_8<run>) return std::numeric_limits<double>::infinity();
    throw bad_value("--benchmark_min_time", given,
                    "a count of iterations needs Google Benchmark 1.8; give seconds");
  }
  const bool is_zero = given == "0" || given == "0s" || given == "0.0";
  const double seconds = is_zero ? 1e-9 : parse_seconds("--benchmark_min_time", given);
  flags.set("min_time", fmt::format("{}{}", seconds, before_1_8<run> ? "" : "s"));
  // The library aims at 1.4 times min_time.
  return 2 * seconds;
}

void settle_repetitions(flag_list& flags) {
  const std::string given = flags.get("repetitions", default_repetitions);
  flags.set("repetitions",
            std::to_string(parse_positive("--benchmark_repetitions", given, 1'000'000)));
}

}  // namespace

library_options initialize_library(const std::string& program, std::vector<std::string> words) {
  flag_list flags(std::move(words));
  if (!flags.get("perf_counters").empty()) {
    throw usage_error(
        "--benchmark_perf_counters would count the supervising process, not the work; "
        "run a profiler over --once instead");
  }
  settle_repetitions(flags);
  const std::string color = flags.get("color", "auto");
  library_options chosen{
      .filter = flags.get("filter"),
      .format = flags.choice("format", {"console", "json", "csv"}),
      .out = flags.get("out"),
      .out_format = flags.choice("out_format", {"json", "console", "csv"}),
      .time_unit =
          flags.get("time_unit").empty() ? "" : flags.choice("time_unit", {"ns", "us", "ms", "s"}),
      .context = flags.get("context"),
      .lists_tests = is_true(flags.get("list_tests", "false")),
      .has_color = color == "auto"
                       ? isatty(STDOUT_FILENO) == 1 && std::getenv("NO_COLOR") == nullptr
                       : is_true(color),
      .burst_seconds = settle_min_time(flags)};
  // The library would empty the file at once. We write it, whole, when the run has ended.
  if (!chosen.out.empty()) flags.set("out", "/dev/null");
  pass_to_library(program, flags.words(), [](int* count, char** values) {
    benchmark::Initialize(count, values,
                          [] { throw usage_error("a --benchmark_* flag has a bad value"); });
  });
  return chosen;
}

}  // namespace clgauge::perf
