#pragma once

// What a suite tells perf_tune in place of its rows, whose combinations may be far too many.

#include "engine/rows/feasibility.hpp"
#include "engine/rows/suite_options.hpp"
#include "worker/protocol.hpp"

namespace clgauge::perf {

/// `given`, with a single value on each axis of the operation's implementations. A sweep over these
/// lists meets each implementation of each problem once.
axis_lists without_tuning_sweeps(const operation_entry& operation, axis_lists given);

/// `row` with the first values that `where` allows, among those in `given` or else the axes' own.
row starting_row(row row, const axis_lists& given);

/// For a `start` that is left out: whether its own tuning is a cause.
bool may_run_with_other_tuning(const row& start, const capacity& room);

/// The axes of `start` with the values to search. Empty if it has nothing to tune.
std::vector<worker::tuning_axis> searched_axes(const row& start, const axis_lists& given);

/// The files that the suite's cases or kernels are read from.
std::vector<std::string> input_files(const suite_options& options);

/// Changes with this program, and with each of its `input_files`.
std::string fingerprint(const suite_options& options);

/// The share of the memory that a worker needs for a row, with its driver's and compiler's own.
double worker_memory_share(double row_share, const capacity& room);

}  // namespace clgauge::perf
