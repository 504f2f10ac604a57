#pragma once

#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "model/row.hpp"

namespace clgauge::model {

enum class status {
  verified,
  wrong,         ///< The result is wrong, or the timed calls did not do the work.
  device_error,  ///< An error of the driver or the implementation, or impossible timestamps.
  crashed,       ///< The worker died, exited or answered with nonsense.
  hung,
  left_out,  ///< The row cannot run here. That is no failure.
};

/// Ends a row that cannot be verified.
struct row_error : std::runtime_error {
  row_error(model::status kind, const std::string& reason)
      : std::runtime_error(reason), status(kind) {}
  model::status status;
};

/// Calls that were timed together: a repetition of perf_suite, or a burst of perf_gate.
struct sample {
  std::uint64_t calls = 0;
  double seconds = 0;                        ///< Of all calls together, by the row's timer.
  double cpu_seconds = 0;                    ///< Likewise, of the calling thread.
  std::map<std::string, double> counters{};  ///< The implementation's, and the processor's.

  double seconds_per_call() const { return seconds / static_cast<double>(calls); }
};

/// How a row ended. The console, the files and the exit status are all made from these.
struct result {
  model::row row;
  model::status status = status::verified;
  std::string reason{};           ///< Why it is not verified.
  std::vector<sample> samples{};  ///< Empty unless it is verified.

  bool has_failed() const { return status != status::verified && status != status::left_out; }

  /// Of each sample.
  std::vector<double> seconds_per_call() const;

  // Both need a sample.
  double median_seconds() const;
  double bytes_per_second() const { return row.bytes / median_seconds(); }
};

/// The measured limit of device memory and of the link, by data path: the result with the best
/// rate among those that are too large for a cache.
std::map<std::string, const result*> measured_limits(const std::vector<result>& results);

}  // namespace clgauge::model
