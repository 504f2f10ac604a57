#include "engine/measurement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/command_watch.hpp"
#include "model/result_file.hpp"
#include "support/statistics.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

/// A call that is this much faster on right outputs than on poisoned ones skips its work.
constexpr double suspicious_speedup = 2;

/// For fewer elements, an honest call may have nothing to do.
constexpr std::size_t least_nontrivial_size = 64;

double set_up(runner& runner, const row& row, bool has_checked) {
  runner.open(row);
  if (has_checked) return 0;
  const double seconds = runner.check_fresh_call();
  runner.problem().expect_meaningful_checks();
  if (runner.problem().size() >= least_nontrivial_size) runner.expect_work_in_call();
  return seconds;
}

}  // namespace

measurement::measurement(runner& runner, const row& row, const std::string& timer,
                         const std::string& cache, bool has_checked)
    : runner_(runner),
      first_call_seconds_(set_up(runner, row, has_checked)),
      stopwatch_(runner, timer, cache),
      has_called_(!has_checked) {}

model::sample measurement::time(const burst_limits& limits) {
  model::sample burst = stopwatch_.time(limits);
  has_called_ = true;
  fastest_call_seconds_ = std::min(fastest_call_seconds_, burst.seconds_per_call());
  fresh_call_seconds_.reset();
  if (std::exchange(is_poisoned_, false) && burst.calls == 1) fresh_call_seconds_ = burst.seconds;
  burst.counters = runner_.counters();
  for (const auto& [name, value] : burst.counters) {
    if (std::isfinite(value) && !model::is_entry_key(name)) continue;
    throw std::invalid_argument(fmt::format(
        "the counter '{}' {}", name,
        std::isfinite(value) ? "has a name that result files use" : "is not a finite number"));
  }
  return burst;
}

void measurement::poison_for_last_call() {
  if (has_called_) runner_.check_outputs();
  runner_.preset_outputs(preset::poison);
  is_poisoned_ = true;
}

void measurement::verify() {
  runner_.check_outputs();
  const double fresh_call_seconds =
      fresh_call_seconds_ ? *fresh_call_seconds_ : runner_.check_fresh_call();
  runner_.check_inputs();
  expect_device_work();
  // Cold caches alone often explain this, so it only decides whether to look more closely.
  if (fresh_call_seconds > suspicious_speedup * fastest_call_seconds_) {
    expect_no_shortcut_on_right_outputs();
  }
}

// Catches a result that was worked out while preparing, or that is remembered from an earlier call.
void measurement::expect_device_work() const {
  const implementation_options& options = runner_.row().implementation->options;
  const bool sees_all_commands =
      command_watch::command_count() > 0 && command_watch::unseen_function().empty();
  if (stopwatch_.calls_have_enqueued() || !sees_all_commands || options.works_on_host ||
      runner_.problem().size() < least_nontrivial_size || !runner_.problem().has_opencl_arrays()) {
    return;
  }
  throw wrong_result(
      "timed calls enqueued no OpenCL command, although the data are on the device, so the time is "
      "not that of the work; if the host does it, set .works_on_host = true");
}

// The timed calls find the right answer of the call before in their outputs. Both kinds of call
// here follow the same upload, so they differ in nothing but the outputs' values.
void measurement::expect_no_shortcut_on_right_outputs() {
  // An honest row passes after the first three rounds, which one disturbed call cannot decide.
  // To fail, it would have to meet a slow spell in
  // every call of one kind, and in under half of the other.
  constexpr std::uint64_t rounds = 40;
  std::vector<double> on_poisoned;
  std::vector<double> on_right;
  for (std::uint64_t round = 0; round < rounds; ++round) {
    const bool is_right_first = scramble(round) % 2 == 0;
    for (const bool is_right : {is_right_first, !is_right_first}) {
      runner_.preset_outputs(is_right ? preset::expected : preset::poison);
      (is_right ? on_right : on_poisoned).push_back(runner_.time_call());
    }
    if (round >= 2 && std::ranges::min(on_poisoned) <= suspicious_speedup * median(on_right))
      return;
  }
  throw wrong_result(fmt::format(
      "the call skips work when its outputs are right already, as they are while it is timed: it "
      "takes {} then, and {} on poisoned outputs",
      format_seconds(median(on_right)), format_seconds(median(on_poisoned))));
}

}  // namespace clgauge
