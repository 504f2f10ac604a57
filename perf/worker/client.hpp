#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "worker/child_process.hpp"
#include "worker/protocol.hpp"

namespace clgauge::worker {

inline constexpr double default_timeout_seconds = 120;

/// A wrong result, a device error, a crash or a hang. The worker may be damaged: start another.
struct row_failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Drives a suite that runs as a worker. Each member may throw `interrupted`; those that concern
/// a row throw `row_failure`.
class client {
 public:
  /// Starts `command` with `worker_flag` appended. Throws usage_error if it cannot be started or
  /// refuses its flags, and `lost` if it crashes, hangs or is no suite. `timeout_seconds` is how
  /// long any step may overrun the time that was asked of it.
  client(std::vector<std::string> command, double timeout_seconds);

  const greeting& hello() const { return hello_; }

  /// For a worker that takes another's place: throws row_failure unless it has the same device and
  /// program. Once a GPU is lost, the default device of a fresh process is the CPU.
  void expect_same_context(const greeting& first) const;

  /// One row is open at a time. Returns the bytes that a call moves, which may depend on the data.
  double open(const std::string& row_name);

  /// Times calls until there are `max_calls` or `max_seconds` have passed, untimed work included.
  burst time(std::uint64_t max_calls, double max_seconds);

  /// Verifies the open row. Its times count only once this has returned.
  void close();

 private:
  nlohmann::json receive(double expected_seconds);
  nlohmann::json ask(const nlohmann::json& request, double expected_seconds = 0);

  child_process process_;
  double timeout_seconds_;
  greeting hello_;
};

}  // namespace clgauge::worker
