#include "suite/report/recorder.hpp"

#include <cmath>

#include "suite/fixture.hpp"

namespace clgauge::perf {
namespace {

double seconds_per_call(const run& run) {
  return run.real_accumulated_time / static_cast<double>(run.iterations);
}

run as_failure(run failed, const std::string& message) {
  failed.run_type = run::RT_Iteration;
  failed.aggregate_name.clear();
  failed.aggregate_unit = benchmark::kTime;
  failed.repetitions = failed.iterations = 1;
  failed.repetition_index = 0;
  // Zero also keeps compare.py from an overall mean, which this row would make look better.
  failed.real_accumulated_time = failed.cpu_accumulated_time = 0;
  failed.counters.clear();
  mark_failed(failed, message);
  return failed;
}

run with_worker_figures(run timed, const worker::row_summary& row) {
  const double cpu = timed.counters[row_fixture::cpu_counter];
  const double calls = timed.counters[row_fixture::calls_counter];
  timed.counters.clear();
  if (timed.run_type == run::RT_Iteration) {
    timed.real_accumulated_time = seconds_per_call(timed) * calls;
    timed.iterations = static_cast<decltype(timed.iterations)>(calls);
  }
  const bool is_ratio = timed.aggregate_name == "cv";
  timed.cpu_accumulated_time =
      (std::isfinite(cpu) ? cpu : 0) * (is_ratio ? 1 : static_cast<double>(timed.iterations));
  if (row.may_fit_in_cache) timed.report_label = "may fit in cache";
  if (is_ratio || timed.aggregate_name == "stddev") return timed;
  // From each run's own time: as a statistic, `min` would pair the best time with the worst rate.
  for (const auto& [name, amount] :
       {std::pair("bytes_per_second", row.bytes), std::pair("items_per_second", row.items),
        std::pair("flops_per_second", row.flops)}) {
    if (amount > 0) {
      timed.counters[name] = {amount / seconds_per_call(timed), benchmark::Counter::kIsRate};
    }
  }
  return timed;
}

}  // namespace

bool recorder::ReportContext(const Context& context) {
  context_.emplace(context);
  return true;
}

// The library reports a row's repetitions and then, if there are several, its aggregates.
void recorder::ReportRuns(const std::vector<run>& runs) {
  if (runs.empty()) return;
  std::optional<outcome> ended = supervisor_.conclude(runs.front().run_name.function_name);
  if (!ended) return;
  const bool is_new = outcomes_.emplace(runs.front().run_name.str(), *ended).second;
  if (ended->failure) {
    if (!is_new) return;
    runs_.push_back(as_failure(runs.front(), *ended->failure));
  } else {
    for (const run& timed : runs) {
      const run& kept = runs_.emplace_back(with_worker_figures(timed, ended->row));
      if (runs.size() == 1 || kept.aggregate_name == "median") {
        ended->median_seconds = seconds_per_call(kept);
      }
      if (kept.aggregate_name == "cv") ended->spread = kept.real_accumulated_time;
    }
  }
  if (on_row_ && (ended->failure || ended->median_seconds)) on_row_(*ended);
}

}  // namespace clgauge::perf
