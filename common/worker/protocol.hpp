#pragma once

// How a supervisor talks to a suite that it has started with --worker: one JSON object a line.
// The worker speaks first, with a `hello`. It then answers each request:
//
//   {"do":"open","row":NAME,"description":ROW}   Sets the row up and checks a first call. Answers
//                                                {"bytes":B,"source_hash":TEXT,"arrays":[...]}:
//                                                what a call on these data moves, and the others
//                                                as in model::result. Older suites lack those two.
//   {"do":"time","calls":N,"seconds":S}          Times calls up to either limit. Answers a sample.
//   {"do":"close",                               Verifies the timed buffers. Unless the second key
//    "checks_unseen_inputs":BOOL}                is false, it also checks a call on inputs that the
//                                                kernel has never seen, which costs a second data
//                                                set and reference. Answers {}.
//   {"do":"benchmark","description":ROW,         All three steps, through Google Benchmark.
//    "repetitions":N,"warms_up":BOOL}            Answers as `open` does, and also with
//                                                "samples":[...] and "kernels":[...].
//   {"do":"peaks","link":BOOL,"float64":BOOL}    Probes the device. Answers a model::peaks.
//   {"do":"skipped_checks"}                      Answers {"skipped_checks":TEXT}, which is empty
//                                                unless some checks cannot work on this device or
//                                                driver. It may launch a small kernel. Older suites
//                                                do not know it.
//   {"do":"sanitize","description":ROW,          Makes a call with instrumented kernels: on this
//    "all_shapes":BOOL,                          shape, or on all that `verify` tries. Answers
//    "checks_outputs":BOOL}                      {"sanitizer":a model::sanitizer_report}. Older
//                                                suites do not know it.
//   {"do":"export","description":ROW}            Fills the folder of the suite's --export_case.
//   {"do":"cases","test":INDEX}                  A test suite's cases; answers {"cases":[ROW...]}.
//   {"do":"check","test":INDEX,"case":INDEX}     Runs one; see verify/suite/test_worker.hpp.
//
// With --tuning_worker as well, the hello lists `spaces` instead of rows, and a program that does
// not compile leaves its row out. `close` never checks unseen inputs there, which is left to
// `verify`. perf_tune splits `open` up, since its parts need different turns:
//
//   {"do":"load","description":ROW,              Makes the data and the reference, unless the last
//    "reference_file":PATH}                      row's serve. A case's reference is read from that
//                                                file, or else left there for other workers.
//                                                Answers {"seconds_saved_for_others":S}.
//   {"do":"compile","description":ROW}           Lets the implementation prepare. Answers {}.
//   {"do":"reopen","description":ROW}            `open` without its checked call, for a row that
//                                                this process has opened before. Answers {}.
//   {"do":"time",...,"poisons":true}             Poisons the outputs first. If this is one call
//                                                and the last, `close` needs none of its own.
//
// Before a configuration may win, perf_tune also sends these. Older suites do not know them.
//
//   {"do":"verify","description":ROW}            Runs the configuration on all that verify_suite
//                                                tries for its implementation, such as small and
//                                                odd shapes. Answers {}, or an error that names
//                                                the shape. It drops the loaded data.
//   {"do":"idle_names","description":ROW}        Answers {"names":[...]}: the names under [tune]
//                                                whose values make no difference to this
//                                                configuration. They can depend on the other
//                                                values, and each costs about one compile.
//
// Any answer, the hello too, may be {"error":TEXT,"status":STATUS,"wrong_outputs":[...]} instead.
// While it works on a `benchmark`, a `check` or a `verify`, the worker sends {"progress":true} to
// show that it has not hung. An answer with "replace_worker":true asks for a fresh process for the
// next request.
//
// The hello's context names the device by "device" and "compute_units", and on AMD's drivers also
// by "board".
//
// perf_gate drives suites of other releases, so keys and requests may be added, but none may
// change its meaning. A 0.1.0 suite knows the first three requests, and finds its rows by NAME.

#include <string>
#include <vector>

#include "model/json.hpp"

namespace clgauge::worker {

inline constexpr int protocol_version = 1;
inline constexpr const char* worker_flag = "--worker";
inline constexpr const char* tuning_flag = "--tuning_worker";

/// The start of the error with which a suite answers a request that is newer than itself.
inline constexpr const char* unknown_request = "this suite does not know the request ";

/// What older suites answer instead if no row is open.
inline constexpr const char* no_open_row = "no row is open";

/// The context's key, in a result file, for an answer to `skipped_checks` that is not empty.
inline constexpr const char* skipped_checks_key = "skipped_checks";

/// The file descriptor at which a worker finds its end of the socket.
inline constexpr int channel_descriptor = 3;

/// While it times calls, a worker reports progress at least this often.
inline constexpr double seconds_between_progress = 0.5;

struct left_out_row {
  std::string name;
  std::string reason;
};

struct tuning_parameter {
  std::string name;
  std::vector<std::string> values;
  bool is_integer = false;
};

/// An axis of an implementation, with the values to search.
struct tuning_axis {
  std::string name;
  std::string flag;
  bool is_integer = false;
  std::string usual;  ///< Its first value.
  bool hides_usual = false;
  bool is_macro = false;           ///< The kernel gets it as a -D option.
  bool may_change_result = false;  ///< Only its usual value is promised to be right.

  /// One with the axis's own name; or settings, of which the axis's value lists those that differ
  /// from their first value, as NAME=VALUE+NAME=VALUE.
  std::vector<tuning_parameter> parameters;
};

/// The configurations of one implementation on one problem.
struct tuning_space {
  /// The one that the suite would run. Its `reproduce` lacks the tuning.
  model::row_description start;
  std::vector<tuning_axis> axes;
  std::vector<std::string> where;  ///< Expressions that a configuration must make true.
  std::string fingerprint;         ///< Changes with the suite, or with any file that it reads.
  bool is_on_cpu = false;
  bool is_disturbed_by_host = false;  ///< Whether other work on the host would show in its times.
  double worker_memory_share = 1;     ///< With the driver's and the compiler's own memory.
};

// NOLINTNEXTLINE(bugprone-exception-escape): it misreads the noexcept members of the JSON type.
struct hello {
  int protocol = protocol_version;
  json context = json::object();  ///< Flat: the device and the suite, as result files name them.
  std::vector<model::row_description> rows{};  ///< The selected ones that can run.
  std::vector<left_out_row> left_out{};

  // For perf_tune.
  std::vector<tuning_space> spaces{};
  std::vector<std::string> input_files{};  ///< Which it must not overwrite.

  /// `left_out` as results.
  std::vector<model::result> left_out_results() const;
};

CLGAUGE_DECLARE_JSON(left_out_row);
CLGAUGE_DECLARE_JSON(tuning_parameter);
CLGAUGE_DECLARE_JSON(tuning_axis);
CLGAUGE_DECLARE_JSON(tuning_space);
CLGAUGE_DECLARE_JSON(hello);

}  // namespace clgauge::worker
