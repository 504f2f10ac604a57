#include "suite/worker/fixture.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <optional>

#include "engine/timing/measurement.hpp"
#include "suite/library_versions.hpp"
#include "support/clock.hpp"
#include "support/quantities.hpp"
#include "worker/serve.hpp"

namespace clgauge::perf {
namespace {

/// One row: SetUp makes its Boost.Compute vectors and checks a first call, the body times calls,
/// and TearDown verifies them. A failure is an exception, which ends the library's run.
///
/// The one workaround for the library: an iteration is a whole repetition, a burst of calls that
/// the stopwatch ends. The library's own choice of iterations counts only timed seconds, so a 10 us
/// call behind a 30 ms cache eviction would run for minutes. Its trial runs would also keep
/// TearDown from knowing which run is the last.
class row_fixture : public benchmark::Fixture {
 public:
  row_fixture(runner& runner, const row& row, const fixture_settings& settings,
              std::vector<model::sample>& samples)
      : runner_(runner), row_(row), settings_(settings), samples_(samples) {
    Name(row.name());
    UseManualTime();
    Iterations(1);
    Repetitions(settings.repetitions);
  }

  using Fixture::SetUp;
  using Fixture::TearDown;

  void SetUp(benchmark::State& /*state*/) override {
    // All repetitions share the data.
    if (measurement_) {
      if (is_before_last_long_call()) measurement_->poison_for_last_call();
      return;
    }
    measurement_.emplace(runner_, row_, settings_.timer, settings_.cache);
    // Short calls reach their pace only after a few. A long one has warmed up in the first check.
    const double min_seconds = settings_.length.seconds;
    const bool is_short = measurement_->first_call_seconds() < min_seconds;
    const double warm_up = std::max(settings_.warm_up_seconds, is_short ? min_seconds / 5 : 0);
    if (warm_up > 0) time_burst({.elapsed_seconds = warm_up});
  }

  void TearDown(benchmark::State& /*state*/) override {
    if (std::ssize(samples_) == settings_.repetitions) measurement_->verify();
  }

 protected:
  void BenchmarkCase(benchmark::State& state) override {
    if (settings_.has_perf_counters) keep_untimed_steps_out_of_counters(state);
    const auto [calls, seconds] = settings_.length;
    for ([[maybe_unused]] auto _ : state) {
      samples_.push_back(time_burst(
          calls > 0 ? burst_limits{.calls = calls}
                    : burst_limits{.timed_seconds = seconds, .elapsed_seconds = 2 * seconds}));
      state.SetIterationTime(samples_.back().seconds);
    }
  }

 private:
  /// A call that takes this long is not changed by what the poisoning leaves in the caches. But a
  /// call on unseen inputs cannot be a repetition, since other data may take another time.
  bool is_before_last_long_call() const {
    if (runner_.problem().has_other_inputs()) return false;
    const model::sample& last = samples_.back();
    return std::ssize(samples_) + 1 == settings_.repetitions && last.calls == 1 &&
           last.seconds > 0.02;
  }

  void keep_untimed_steps_out_of_counters(benchmark::State& state) {
    if (before_1_8<library_run> && measurement_->stopwatch().has_untimed_steps()) {
      throw model::row_error(model::status::left_out,
                             "Google Benchmark 1.7 cannot pause its counters between calls");
    }
    measurement_->stopwatch().on_timing_change = [&state](bool is_timing) {
      is_timing ? state.ResumeTiming() : state.PauseTiming();
    };
  }

  /// In slices, so that the supervisor can tell a long burst from a hang.
  model::sample time_burst(const burst_limits& limits) {
    const double end = wall_seconds() + limits.elapsed_seconds;
    model::sample whole;
    do {
      worker::report_progress();
      const model::sample slice = measurement_->time(
          {limits.calls - whole.calls, limits.timed_seconds - whole.seconds,
           std::min(end - wall_seconds(), worker::seconds_between_progress / 2)});
      whole = {whole.calls + slice.calls, whole.seconds + slice.seconds,
               whole.cpu_seconds + slice.cpu_seconds, slice.counters};
    } while (whole.calls < limits.calls && whole.seconds < limits.timed_seconds &&
             wall_seconds() < end);
    worker::report_progress();
    return whole;
  }

  runner& runner_;
  const row& row_;
  const fixture_settings& settings_;
  std::vector<model::sample>& samples_;
  std::optional<measurement> measurement_;
};

/// Runs the one registered benchmark, and returns the library's counters of each repetition.
std::vector<benchmark::UserCounters> run_registered() {
  struct collector : benchmark::BenchmarkReporter {
    bool ReportContext(const Context& /*context*/) override { return true; }
    void ReportRuns(const std::vector<library_run>& runs) override {
      for (const library_run& each : runs) {
        if (each.run_type == library_run::RT_Iteration) counters.push_back(each.counters);
      }
    }
    ~collector() override { benchmark::ClearRegisteredBenchmarks(); }
    std::vector<benchmark::UserCounters> counters;
  } reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter, ".");
  return reporter.counters;
}

}  // namespace

std::vector<model::sample> run_fixture(runner& runner, const row& row,
                                       const fixture_settings& settings) {
  std::vector<model::sample> samples;
  register_fixture(std::make_unique<row_fixture>(runner, row, settings, samples));
  const std::vector<benchmark::UserCounters> counters = run_registered();
  for (std::size_t index = 0; index < samples.size(); ++index) {
    for (const auto& [name, count] : counters.at(index)) {
      samples[index].counters[name] = count / static_cast<double>(samples[index].calls);
    }
  }
  return samples;
}

void expect_perf_counters(const std::vector<std::string>& names) {
  if (names.empty()) return;
  benchmark::RegisterBenchmark("probe", [](benchmark::State& state) {
    while (state.KeepRunning()) {
    }
  })->Iterations(1);
  const benchmark::UserCounters counted = run_registered().at(0);
  for (const std::string& name : names) {
    if (counted.contains(name)) continue;
    throw bad_value("--benchmark_perf_counters", name,
                    "Google Benchmark cannot read that counter here; it must be built with libpfm, "
                    "and the system must allow perf events");
  }
}

}  // namespace clgauge::perf
