#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/row_pattern.hpp"
#include "worker/child_process.hpp"
#include "worker/supervisor.hpp"

namespace clgauge::worker {

inline std::string to_line(const nlohmann::json& message) { return json_text(message); }

/// Ends the `name` of a failed row in JSON, so that compare.py pairs it with nothing.
inline constexpr const char* failed_suffix = "/FAILED";

struct row_summary {
  std::string name;  ///< Without `name_suffix`.
  std::string operation;
  std::string implementation;
  std::string type;
  std::string problem;    ///< Shared by the implementations that are compared with each other.
  std::string data_path;  ///< What the bytes cross: "device" or "host" memory, or the "link".
  std::uint64_t n = 0;
  double bytes = 0;  ///< Per call, as are the next two.
  double items = 0;
  double flops = 0;
  bool may_fit_in_cache = false;
  std::string reproduce;  ///< Flags, quoted for a shell, that run this row alone.
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(row_summary, name, operation, implementation, type, problem,
                                   data_path, n, bytes, items, flops, may_fit_in_cache, reproduce)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(left_out_row, name, reason)

// NOLINTNEXTLINE(bugprone-exception-escape): it misreads the noexcept members of nlohmann::json.
struct greeting {
  int protocol = protocol_version;
  nlohmann::json context;  ///< Flat: the keys that the suite adds to its JSON's context.
  std::vector<row_summary> rows;
  std::vector<left_out_row> left_out;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(greeting, protocol, context, rows, left_out)

struct burst {
  std::uint64_t calls = 0;  ///< At least one.
  double seconds = 0;       ///< The timed part of all calls together.
  double cpu_seconds = 0;   ///< Of the calling thread.
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(burst, calls, seconds, cpu_seconds)

using lost = model::row_error;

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
