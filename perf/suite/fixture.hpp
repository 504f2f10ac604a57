#pragma once

#include <benchmark/benchmark.h>

#include <string>

#include "suite/supervisor.hpp"

namespace clgauge::perf {

/// One row as Google Benchmark sees it. The library decides on iterations and repetitions and
/// works out the statistics; the calls themselves run in the supervisor's worker.
class row_fixture : public benchmark::Fixture {
 public:
  /// Counters that carry the worker's own figures to the recorder.
  static constexpr const char* calls_counter = "calls";
  static constexpr const char* cpu_counter = "cpu_seconds";

  row_fixture(supervisor& supervisor, std::string row_name, double burst_seconds);

 protected:
  void BenchmarkCase(benchmark::State& state) override;

 private:
  supervisor& supervisor_;
  std::string row_name_;
  double burst_seconds_;
};

}  // namespace clgauge::perf
