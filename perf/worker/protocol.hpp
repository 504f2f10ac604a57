#pragma once

// What a suite started with --worker says to the process that drives it, one JSON object a line.
//
//   the worker opens with   a `greeting`
//   {"do":"open","row":NAME}               sets the row up and checks a first call; answers
//                                          {"bytes":B}, what a call on these data moves
//   {"do":"time","calls":N,"seconds":S}    times calls until either limit; answers a `burst`
//   {"do":"close"}                         verifies the timed buffers; answers {}
//
// Any answer, the greeting too, may be {"error":TEXT} instead.

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "clgauge/support/row_pattern.hpp"

namespace clgauge::worker {

/// perf_gate drives suites of other revisions, so a change here needs a new number.
inline constexpr int protocol_version = 1;

inline constexpr const char* worker_flag = "--worker";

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

struct left_out_row {
  std::string name;
  std::string reason;
};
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

/// One line of JSON. Drivers' messages are not always valid UTF-8.
inline std::string to_line(const nlohmann::json& message) {
  return message.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace clgauge::worker
