#include "suite/fixture.hpp"

#include <algorithm>

namespace clgauge::perf {

row_fixture::row_fixture(supervisor& supervisor, std::string row_name, double burst_seconds)
    : supervisor_(supervisor), row_name_(std::move(row_name)), burst_seconds_(burst_seconds) {
  Name(row_name_);
  UseManualTime();
  ComputeStatistics("min",
                    [](const std::vector<double>& times) { return std::ranges::min(times); });
}

void row_fixture::BenchmarkCase(benchmark::State& state) {
  const auto iterations = state.max_iterations;
  while (state.KeepRunningBatch(iterations)) {
    // SkipWithError in only some repetitions can crash the library's statistics. So a failed row
    // claims a time that ends calibration at once, and the recorder replaces its runs.
    const worker::burst burst =
        supervisor_.time(row_name_, static_cast<std::uint64_t>(iterations), burst_seconds_)
            .value_or(worker::burst{.calls = 1, .seconds = 1e9, .cpu_seconds = 1});
    // Untimed work may have cut the burst short. The recorder puts the true count back.
    const auto calls = static_cast<double>(burst.calls);
    state.SetIterationTime(burst.seconds / calls * static_cast<double>(iterations));
    state.counters[calls_counter] = calls;
    state.counters[cpu_counter] = burst.cpu_seconds / calls;
  }
}

}  // namespace clgauge::perf
