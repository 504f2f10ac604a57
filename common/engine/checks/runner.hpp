#pragma once

#include <boost/compute/kernel.hpp>
#include <filesystem>
#include <memory>
#include <string>

#include "clgauge/detail/registry.hpp"
#include "engine/sanitizer/session.hpp"
#include "model/result.hpp"

namespace clgauge {

/// Enough for a checked call between each kind of guard values.
inline constexpr int usual_checked_calls = 3;

/// Calls and checks one row at a time. It keeps the last problem's data, reference and memory,
/// which the next implementation of that problem reuses. Members throw wrong_result or the device's
/// errors; `give_up` turns those into a row's status.
class runner {
 public:
  /// Failing rows' data are saved under `dump_folder`, unless that is empty.
  explicit runner(std::filesystem::path dump_folder = {}) : dump_folder_(std::move(dump_folder)) {}

  /// Makes the data and the reference and puts them in place, unless those of the last row serve.
  void load(const clgauge::row& row) { load(row, *row.implementation->options.memory); }

  /// Makes the data and lets the implementation prepare.
  void open(const clgauge::row& row) { open(row, *row.implementation->options.memory); }

  /// Whether `reset` has anything to do.
  bool needs_reset() const { return needs_reset_; }

  /// The untimed step before each call.
  void reset();
  void call() const { call_.timed(); }

  /// Until every queue that the call used has finished.
  void wait() const;

  /// The seconds of one call and its wait.
  double time_call() const;

  /// Readies the arguments for a call, with these values in the outputs.
  void preset_outputs(preset values);

  /// Compares what the last call left with the reference.
  void check_outputs();

  /// Poisons the outputs, calls once and checks them, so that no earlier result can pass. Returns
  /// the seconds of the call.
  double check_fresh_call();
  void check_inputs() { checked().check_inputs(); }

  /// As `check_fresh_call`, for a row's first call: the problem may fit its tolerances to its data.
  double check_first_call();

  /// Checks that the guard zones are intact, and gives them other values.
  void change_guards(guard_values values) { checked().change_guards(values); }

  /// Puts inputs that no call has seen into the timed memory, between `low` guard zones, and checks
  /// a fresh call on them, so that no remembered answer can pass. The problem must have other
  /// inputs. Returns the seconds of the call. Those inputs stay in place until the next row is
  /// loaded.
  double check_call_on_unseen_inputs();

  /// After that check: writes the row's first inputs, or the later ones, to the timed memory.
  void upload_first_inputs() { problem_->upload(); }
  void upload_later_inputs() { unseen_->upload(); }

  /// Throws if the untimed steps before a call already leave the right outputs.
  void expect_work_in_call();

  /// Opens `row` and checks `calls` fresh calls, each between other guard values, and the inputs.
  /// `after_call` may report progress. With `ends_on_unseen_inputs`, the last of several calls gets
  /// other inputs if the problem has any.
  void verify(const clgauge::row& row, int calls, const std::function<void()>& after_call = {},
              bool ends_on_unseen_inputs = false);

  /// Opens `row`, and makes one call in which the kernels within `scope` run instrumented. If
  /// the result is wrong and the reference kernel has a finding, the report is of that kernel.
  model::sanitizer_report sanitize(const clgauge::row& row, sanitizer::scope scope,
                                   bool checks_outputs = true);

  const clgauge::row& row() const { return row_; }
  const clgauge::problem& problem() const { return *problem_; }
  std::map<std::string, double> counters() const;

  /// By the last `check_fresh_call`, whoever has built them.
  const std::vector<compute::kernel>& launched_kernels() const { return launched_kernels_; }

  /// After an exception that can have damaged nothing: the data stay for the next row.
  void leave_out();

  /// After any other exception: saves the data if asked to, and drops them since they may be
  /// damaged.
  model::row_error give_up(const std::exception& error);

 private:
  void load(const clgauge::row& row, const placement& where);
  void open(const clgauge::row& row, const placement& where);
  void prepare(clgauge::problem& problem);
  void load_unseen_inputs();
  void drop_data();
  model::sanitizer_report sanitize_call(const clgauge::row& row, sanitizer::scope scope,
                                        bool checks_outputs);
  static model::sanitizer_report sanitize_reference(const clgauge::row& row,
                                                    sanitizer::scope scope);

  /// The problem whose data are in the timed memory.
  clgauge::problem& checked() const { return holds_unseen_ ? *unseen_ : *problem_; }

  std::filesystem::path dump_folder_;
  clgauge::row row_;
  std::unique_ptr<clgauge::problem> problem_;
  std::unique_ptr<clgauge::problem> unseen_;  ///< The same problem with other data, once needed.
  clgauge::call call_;
  std::vector<compute::kernel> launched_kernels_;
  compute::command_queue* queue_ = nullptr;
  void (*wait_)(compute::command_queue&) = nullptr;
  bool is_loaded_ = false;
  bool needs_reset_ = false;
  bool holds_unseen_ = false;
};

/// Whether the compiler or the driver has refused a configuration before running it.
bool is_refused_configuration(const std::exception& error);

}  // namespace clgauge
