#pragma once

// What differs between Google Benchmark 1.7 and 1.9.

#include <benchmark/benchmark.h>

#include <memory>
#include <string>

namespace clgauge::perf {

using library_run = benchmark::BenchmarkReporter::Run;

template <class Run>
concept before_1_8 = requires(Run run) { run.error_occurred; };

template <class Run>
void mark_failed(Run& run, const std::string& message) {
  if constexpr (before_1_8<Run>) {
    run.error_occurred = true;
    run.error_message = message;
  } else {
    run.skipped = decltype(run.skipped)::SkippedWithError;
    run.skip_message = message;
  }
}

template <class Fixture>
void register_fixture(std::unique_ptr<Fixture> fixture) {
  if constexpr (requires { benchmark::internal::RegisterBenchmarkInternal(fixture.get()); }) {
    benchmark::internal::RegisterBenchmarkInternal(fixture.release());
  } else {
    benchmark::internal::RegisterBenchmarkInternal(std::move(fixture));
  }
}

}  // namespace clgauge::perf
