#pragma once

#include <boost/compute/kernel.hpp>
#include <filesystem>
#include <memory>
#include <string>

#include "clgauge/detail/registry.hpp"
#include "model/result.hpp"

namespace clgauge {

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
  void check_inputs() { problem_->check_inputs(); }

  /// Throws if the untimed steps before a call already leave the right outputs.
  void expect_work_in_call();

  /// Opens `row` and checks `calls` fresh calls and the inputs. `after_call` may report progress.
  void verify(const clgauge::row& row, int calls, const std::function<void()>& after_call = {});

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
  bool outputs_are_right();

  std::filesystem::path dump_folder_;
  clgauge::row row_;
  std::unique_ptr<clgauge::problem> problem_;
  clgauge::call call_;
  std::vector<compute::kernel> launched_kernels_;
  compute::command_queue* queue_ = nullptr;
  void (*wait_)(compute::command_queue&) = nullptr;
  bool is_loaded_ = false;
  bool needs_reset_ = false;
};

}  // namespace clgauge
