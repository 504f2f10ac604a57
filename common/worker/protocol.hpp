#pragma once

// How a supervisor talks to a suite that it has started with --worker: one JSON object a line.
// The worker speaks first, with a `hello`. It then answers each request:
//
//   {"do":"open","row":NAME,"description":ROW}   Sets the row up and checks a first call. Answers
//                                                {"bytes":B,"source_hash":TEXT}: what a call on
//                                                these data moves, and as in model::result.
//   {"do":"time","calls":N,"seconds":S}          Times calls up to either limit. Answers a sample.
//   {"do":"close"}                               Verifies the timed buffers. Answers {}.
//   {"do":"benchmark","description":ROW,         All three steps, through Google Benchmark.
//    "repetitions":N,"warms_up":BOOL}            Answers as `open` does, and also with
//                                                "samples":[...] and "kernels":[...].
//   {"do":"peaks","link":BOOL,"float64":BOOL}    Probes the device. Answers a model::peaks.
//   {"do":"cases","test":INDEX}                  A test suite's cases; answers {"cases":[ROW...]}.
//   {"do":"check","test":INDEX,"case":INDEX}     Runs one; see verify/suite/test_worker.hpp.
//
// Any answer, the hello too, may be {"error":TEXT,"status":STATUS} instead. While it works on a
// `benchmark` or a `check`, the worker sends {"progress":true} to show that it has not hung.
// An answer with "replace_worker":true asks for a fresh process for the next request.
//
// perf_gate drives suites of other releases, so keys and requests may be added, but none may
// change its meaning. A 0.1.0 suite knows the first three requests, and finds its rows by NAME.

#include <string>
#include <vector>

#include "model/json.hpp"

namespace clgauge::worker {

inline constexpr int protocol_version = 1;
inline constexpr const char* worker_flag = "--worker";

/// The file descriptor at which a worker finds its end of the socket.
inline constexpr int channel_descriptor = 3;

/// While it times calls, a worker reports progress at least this often.
inline constexpr double seconds_between_progress = 0.5;

struct left_out_row {
  std::string name;
  std::string reason;
};

// NOLINTNEXTLINE(bugprone-exception-escape): it misreads the noexcept members of the JSON type.
struct hello {
  int protocol = protocol_version;
  json context = json::object();   ///< Flat: the device and the suite, as result files name them.
  std::vector<model::row> rows{};  ///< Those that the suite's flags select and that can run.
  std::vector<left_out_row> left_out{};

  /// `left_out` as results.
  std::vector<model::result> left_out_results() const;
};

CLGAUGE_DECLARE_JSON(left_out_row);
CLGAUGE_DECLARE_JSON(hello);

}  // namespace clgauge::worker
