#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "worker/child_process.hpp"
#include "worker/protocol.hpp"

namespace clgauge::worker {

/// What a worker knows of a row only once it has set it up.
struct opened_row {
  double bytes = 0;  ///< What a call on these data moves.

  // As in model::result.
  std::string source_hash{};
  std::vector<model::array_info> arrays{};

  /// Copies all of that into `result`.
  void describe(model::result& result) const;
};

/// Starts a suite as a worker, watches it, and replaces it after a failure, since that may have
/// damaged the process. Requests throw model::row_error, and any member may throw `interrupted`.
class supervisor {
 public:
  /// Starts `command` with `worker_flag` appended, and waits for its hello. Throws usage_error if
  /// that fails. `timeout_seconds` is how long a worker may be silent when it is not timing calls.
  supervisor(std::vector<std::string> command, double timeout_seconds);

  /// A supervisor of further workers of the same suite. It has started none yet.
  supervisor another() const;

  /// Of the first worker. One that replaces it must have the same context.
  const worker::hello& hello() const { return *hello_; }

  /// Sets `row` up and checks a first call.
  opened_row open(const model::row_description& row);

  /// Times calls of the open row until there are `max_calls`, or `max_seconds` have passed. If
  /// it `poisons` the outputs first and is a single call, a `close` right after needs no other.
  model::sample time(std::uint64_t max_calls, double max_seconds, bool poisons = false);

  /// Verifies the open row. Its samples count only once this has returned.
  void close(bool checks_unseen_inputs = true);

  /// Runs `row` on all that verify_suite would try. False if the suite is too old for that.
  bool verify(const model::row_description& row);

  /// Sends a `sanitize` request about `subject`. Only a wrong result is thrown. Any other failure
  /// may be the instrumentation's, so it is reported as the cause of not being sanitized, and the
  /// row's plain run decides.
  model::sanitizer_report sanitize(json subject);

  /// The names under [tune] that make no difference to `row`. Empty if the suite cannot tell.
  std::vector<std::string> idle_names(const model::row_description& row);

  /// Adds the checks that cannot work on the suite's device, if any, to a result file's `context`.
  /// A failure is noted there too, and not thrown.
  void note_skipped_checks(json& context);

  /// Sets `row` up, times it under the suite's --benchmark_* flags, and verifies it. A failure is
  /// returned, not thrown.
  model::result benchmark(const model::row_description& row, int repetitions, bool warms_up);

  /// Has the worker probe the device. A failure is returned, not thrown.
  model::peaks measure_peaks(const model::needed_peaks& needed);

  /// Sends any request of protocol.hpp, and returns its answer.
  json ask(const json& request, double expected_seconds = 0);

  /// Starts the fresh worker that the next request would start, without waiting for it or
  /// throwing. PR_SET_PDEATHSIG kills a worker when the thread that started it ends, so call this
  /// from a thread that outlives those that make the requests.
  void launch_worker();

  /// The same, and waits until it is ready for a request.
  void await_worker();

  /// Runs `requests`, in which a worker may be silent only for the seconds that `patience` gives,
  /// if those are fewer than the timeout. `patience` is asked again as a wait goes on.
  void with_patience(std::function<double()> patience, const std::function<void()>& requests);
  double timeout_seconds() const { return timeout_seconds_; }

  /// Needs a running worker.
  pid_t process_id() const { return process_->id(); }

  /// Ends the worker. The next request starts a fresh one.
  void stop_worker() { process_.reset(); }

 private:
  supervisor() = default;
  std::optional<json> ask_if_known(const json& request);
  worker::hello receive_hello();
  void check_replacement();
  json receive(double expected_seconds);

  std::vector<std::string> command_;
  double timeout_seconds_ = 0;
  std::function<double()> patience_;
  std::unique_ptr<child_process> process_;
  std::string launch_error_;
  bool is_hello_due_ = false;
  std::shared_ptr<const worker::hello> hello_;
};

/// The command that starts this program again with `arguments`.
std::vector<std::string> this_program_with(std::vector<std::string> arguments);

}  // namespace clgauge::worker
