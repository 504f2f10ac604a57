#pragma once

#include <vector>

#include "engine/checks/runner.hpp"
#include "model/result.hpp"
#include "suite/options.hpp"

namespace clgauge::perf {

struct fixture_settings {
  std::string timer;
  std::string cache;
  int repetitions = 1;
  repetition_length length;
  double warm_up_seconds = 0;
  bool has_perf_counters = false;
};

/// Runs `row` as a Google Benchmark fixture, and returns a sample for each repetition once the row
/// is verified. Throws as the runner does.
std::vector<model::sample> run_fixture(runner& runner, const row& row,
                                       const fixture_settings& settings);

/// Throws usage_error unless the library can read the counters of --benchmark_perf_counters.
void expect_perf_counters(const std::vector<std::string>& names);

}  // namespace clgauge::perf
