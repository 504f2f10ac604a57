#include "suite/supervisor.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/errors.hpp"
#include "worker/interrupt.hpp"
#include "worker/progress_line.hpp"

namespace clgauge::perf {
namespace {

/// Asks for a little at a time, so that a hang shows after the timeout however long the burst.
worker::burst time_in_slices(worker::client& suite, std::uint64_t max_calls, double max_seconds) {
  constexpr double slice_seconds = 2;
  worker::burst whole;
  do {
    const worker::burst slice =
        suite.time(max_calls - whole.calls, std::min(max_seconds, slice_seconds));
    whole.calls += slice.calls;
    whole.seconds += slice.seconds;
    whole.cpu_seconds += slice.cpu_seconds;
    max_seconds -= slice_seconds;
  } while (whole.calls < max_calls && max_seconds > 0);
  return whole;
}

}  // namespace

supervisor::supervisor(std::vector<std::string> command, double timeout_seconds)
    : command_(std::move(command)), timeout_seconds_(timeout_seconds) {
  try {
    worker_ = std::make_unique<worker::client>(command_, timeout_seconds_);
  } catch (const worker::lost& error) {
    throw usage_error(fmt::format("while looking for the device, {}", error.what()));
  }
  greeting_ = worker_->hello();
  for (const worker::row_summary& row : greeting_.rows) {
    rows_.emplace(row.name, row_state{{.row = row}, rows_.size() + 1});
  }
}

template <class Step>
void supervisor::attempt(row_state& row, Step step) {
  try {
    if (worker::interrupt_signal() != 0) throw worker::interrupted();
    return step();
  } catch (const worker::interrupted&) {
    row.is_cut_short = true;
  } catch (const std::runtime_error& error) {
    row.outcome.failure = error.what();
  }
  open_row_ = nullptr;
  worker_.reset();
}

void supervisor::open(row_state& row) {
  worker::row_summary& summary = row.outcome.row;
  worker::show_progress(fmt::format("[{}/{}] {}", row.number, rows_.size(), summary.name));
  if (!worker_) {
    worker_ = std::make_unique<worker::client>(command_, timeout_seconds_);
    worker_->expect_same_context(greeting_);
  }
  summary.bytes = worker_->open(summary.name);
  open_row_ = &row;
}

void supervisor::close_open_row() {
  if (open_row_ != nullptr) attempt(*open_row_, [&] { worker_->close(); });
  open_row_ = nullptr;
}

std::optional<worker::burst> supervisor::time(const std::string& name, std::uint64_t max_calls,
                                              double max_seconds) {
  row_state& row = rows_.at(name);
  if (row.outcome.failure || row.is_cut_short) return std::nullopt;
  // Rows alternate under --benchmark_enable_random_interleaving.
  if (open_row_ != &row) close_open_row();
  std::optional<worker::burst> burst;
  attempt(row, [&] {
    if (open_row_ == nullptr) open(row);
    burst = time_in_slices(*worker_, max_calls, max_seconds);
  });
  return burst;
}

std::optional<outcome> supervisor::conclude(const std::string& name) {
  row_state& row = rows_.at(name);
  if (open_row_ == &row) close_open_row();
  worker::show_progress("");
  return row.is_cut_short ? std::nullopt : std::optional(row.outcome);
}

}  // namespace clgauge::perf
