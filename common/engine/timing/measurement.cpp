#include "engine/timing/measurement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/device/command_watch.hpp"
#include "model/result_file.hpp"
#include "support/statistics.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

/// A call that is this much faster on right outputs than on poisoned ones skips its work.
constexpr double suspicious_speedup = 2;

/// One that is this much faster on the inputs of the call before has kept its answers. It is more
/// than the above, since a CPU also learns the branches of small inputs.
constexpr double suspicious_speedup_on_repeats = 4;

/// For fewer elements, an honest call may have nothing to do.
constexpr std::size_t least_nontrivial_size = 64;

double set_up(runner& runner, const row& row, bool has_checked) {
  runner.open(row);
  double seconds = 0;
  // Opening a row resets its tolerances, and only a first call fits them.
  if (!has_checked || runner.problem().may_fit_tolerances()) {
    seconds = runner.check_first_call();
    runner.problem().expect_meaningful_checks();
    if (runner.problem().size() >= least_nontrivial_size) runner.expect_work_in_call();
  }
  runner.change_guards(guard_values::high);
  return seconds;
}

/// The typical seconds of two kinds of call.
struct shortcut {
  double as_timed;
  double otherwise;
};

/// Lets calls in the state that timed calls find take turns with calls in another state. `ready`
/// gets true for the first kind. Returns their times if the first kind is always far faster.
std::optional<shortcut> find_shortcut(runner& runner, double speedup,
                                      const std::function<void(bool)>& ready) {
  // An honest row passes after the first three rounds, which one disturbed call cannot decide. To
  // fail, it would have to meet a slow spell in every call of one kind, and in under half of the
  // other.
  constexpr std::uint64_t rounds = 40;
  std::vector<double> as_timed;
  std::vector<double> otherwise;
  for (std::uint64_t round = 0; round < rounds; ++round) {
    const bool starts_as_timed = scramble(round) % 2 == 0;
    for (const bool is_as_timed : {starts_as_timed, !starts_as_timed}) {
      ready(is_as_timed);
      (is_as_timed ? as_timed : otherwise).push_back(runner.time_call());
    }
    if (round >= 2 && std::ranges::min(otherwise) <= speedup * median(as_timed))
      return std::nullopt;
  }
  return shortcut{median(as_timed), median(otherwise)};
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
  runner_.change_guards(guard_values::low);
  runner_.preset_outputs(preset::poison);
  is_poisoned_ = true;
}

void measurement::verify(bool checks_unseen_inputs) {
  runner_.check_outputs();
  const bool uses_unseen = checks_unseen_inputs && runner_.problem().has_other_inputs();
  if (uses_unseen) {
    runner_.check_inputs();
    fresh_call_seconds_ = runner_.check_call_on_unseen_inputs();
    // The inputs were just seen to survive many calls, so only their guard zones are read again.
    runner_.change_guards(guard_values::high);
  } else {
    if (!fresh_call_seconds_) {
      runner_.change_guards(guard_values::low);
      fresh_call_seconds_ = runner_.check_fresh_call();
    }
    runner_.check_inputs();
  }
  expect_device_work();
  // Cold caches alone often explain a slow call, so it only decides whether to look more closely.
  const double slowdown = *fresh_call_seconds_ / fastest_call_seconds_;
  if (slowdown > suspicious_speedup) expect_no_shortcut_on_right_outputs();
  const bool takes_any_inputs = !runner_.row().implementation->options.prepares_from_inputs;
  if (uses_unseen && takes_any_inputs && slowdown > suspicious_speedup_on_repeats) {
    expect_no_shortcut_on_repeated_inputs();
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
  const auto found = find_shortcut(runner_, suspicious_speedup, [&](bool is_as_timed) {
    runner_.preset_outputs(is_as_timed ? preset::expected : preset::poison);
  });
  if (!found) return;
  throw wrong_result(fmt::format(
      "the call skips work when its outputs are right already, as they are while it is timed: it "
      "takes {} then, and {} on poisoned outputs",
      format_seconds(found->as_timed), format_seconds(found->otherwise)));
}

// A cache whose key is the input gives right answers, but the timed calls only measure its hits.
// Both kinds of call here get the same inputs, and differ only in those of the call before.
void measurement::expect_no_shortcut_on_repeated_inputs() {
  const auto found = find_shortcut(runner_, suspicious_speedup_on_repeats, [&](bool is_as_timed) {
    is_as_timed ? runner_.upload_later_inputs() : runner_.upload_first_inputs();
    runner_.reset();
    runner_.time_call();
    runner_.upload_later_inputs();
    runner_.preset_outputs(preset::poison);
  });
  if (!found) return;
  throw wrong_result(fmt::format(
      "the call skips work when its inputs are those of the call before, as they are while it is "
      "timed: it takes {} then, and {} after other inputs",
      format_seconds(found->as_timed), format_seconds(found->otherwise)));
}

}  // namespace clgauge
