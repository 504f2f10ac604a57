#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "model/findings.hpp"
#include "model/peaks.hpp"
#include "model/row_description.hpp"

namespace clgauge::model {

/// Some drivers, such as Rusticl 22.3, give each command the same few nanoseconds.
inline constexpr double longest_placeholder_seconds = 1e-8;

enum class status {
  verified,
  wrong,         ///< The result is wrong, or the timed calls did not do the work.
  device_error,  ///< An error of the driver or the implementation, or impossible timestamps.
  crashed,       ///< The worker died, exited or answered with nonsense.
  hung,
  left_out,  ///< The row cannot run here. That is no failure.
  not_run,   ///< It could, but the run ended first or had no use for it.
};

/// How one output differs from the reference's.
struct wrong_output {
  std::string name;
  std::uint64_t elements = 0;  ///< Those that were compared.
  std::uint64_t wrong_elements = 0;
  std::uint64_t first_index = 0;

  // The largest error and its place. JSON has no infinity, so a NaN or an infinity where another
  // value is expected counts as the largest double.
  double largest_error = 0;
  std::uint64_t index = 0;
  std::vector<std::uint64_t> coordinates{};  ///< In an image: x, y and any z.
  std::string lane{};                        ///< In a vector or a struct.
  std::string got{};
  std::string expected{};

  /// The largest finite magnitude that is expected in lanes of that type.
  double largest_expected = 0;
};

/// Ends a row that cannot be verified.
struct row_error : std::runtime_error {
  row_error(model::status kind, const std::string& reason, std::vector<wrong_output> outputs = {})
      : std::runtime_error(reason), status(kind), wrong_outputs(std::move(outputs)) {}

  model::status status;
  std::vector<wrong_output> wrong_outputs;
  bool was_killed = false;        ///< From outside, as Linux does when it runs out of memory.
  bool is_before_kernel = false;  ///< While the data were made or the program was built.
};

/// Calls that were timed together: a repetition of perf_suite, or a burst of perf_gate.
struct sample {
  std::uint64_t calls = 0;
  double seconds = 0;                        ///< Of all calls together, by the row's timer.
  double cpu_seconds = 0;                    ///< Likewise, of the calling thread.
  std::map<std::string, double> counters{};  ///< The implementation's, and the processor's.

  double seconds_per_call() const { return seconds / static_cast<double>(calls); }
};

/// What the driver says of a kernel that a row launches.
struct kernel_info {
  std::string name;
  std::uint64_t local_bytes = 0;    ///< Of a work-group, with its local arguments.
  std::uint64_t private_bytes = 0;  ///< Of a work-item.
  std::uint64_t max_work_group = 0;

  // Of a work-item. Few drivers tell them.
  std::optional<std::uint64_t> registers{};
  std::optional<std::uint64_t> spilled_bytes{};

  bool operator==(const kernel_info&) const = default;
};

/// One of the arrays of a row's problem, and how closely it is checked. Memory that a C++
/// implementation allocates for itself is no such array.
struct array_info {
  std::string name;
  std::string role;  ///< "input", "output", "inout" or "scratch".
  std::uint64_t bytes = 0;

  // The tolerance. For a recording it is the one for the recording's own device, on any device.
  double absolute = 0;
  double relative = 0;
  bool any_order = false;

  // A recording's tolerance on other devices. For any other row, these equal the two above.
  double absolute_elsewhere = 0;
  double relative_elsewhere = 0;

  /// For a case: its first values, such as "0 to 1". Empty if it has none or they are a file's.
  std::string values{};

  bool operator==(const array_info&) const = default;
};

/// How a row ended. The console, the files and the exit status are all made from these.
struct result {
  model::row_description row;
  model::status status = status::verified;
  std::string reason{};  ///< Why it is not verified.

  /// Only verified ones. A row that is not verified has some only if other processes did verify it.
  std::vector<sample> samples{};
  std::vector<kernel_info> kernels{};

  /// Of the kernels' sources and build options. Empty where a hash could not cover them.
  std::string source_hash{};

  /// For the median time.
  std::optional<model::limit> limit{};

  /// Empty if the suite or the file is from before clgauge listed them.
  std::vector<array_info> arrays{};

  std::vector<wrong_output> wrong_outputs{};
  sanitizer_report sanitizer{};

  /// Whether it is neither verified nor failed.
  bool is_absent() const { return status == status::left_out || status == status::not_run; }
  bool has_failed() const { return status != status::verified && !is_absent(); }

  void end_with(const row_error& error) {
    status = error.status;
    reason = error.what();
    wrong_outputs = error.wrong_outputs;
  }

  /// Of each sample.
  std::vector<double> seconds_per_call() const;

  // These need a sample.
  double median_seconds() const;
  double bytes_per_second() const { return row.bytes / median_seconds(); }
  double flops_per_second() const { return row.flops / median_seconds(); }
};

}  // namespace clgauge::model
