#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "clgauge/detail/registry.hpp"

namespace clgauge {

/// Runs one row at a time. It keeps the last problem's data, reference and memory, which the next
/// implementation of that problem reuses. Members throw wrong_result or the device's errors.
class runner {
 public:
  /// Failing rows' data are saved under `dump_folder`, unless that is empty.
  explicit runner(std::filesystem::path dump_folder = {}) : dump_folder_(std::move(dump_folder)) {}

  /// Makes the data and lets the implementation prepare.
  void open(const clgauge::row& row);

  /// Whether `reset` has anything to do.
  bool needs_reset() const { return needs_reset_; }

  /// The untimed step before each call.
  void reset();
  void call() const { call_.timed(); }
  void wait() const { wait_(*queue_); }

  /// Compares what the last call left with the reference.
  void check_outputs();

  /// Poisons the outputs, calls once and checks them, so that no earlier result can pass.
  void check_fresh_call();
  void check_inputs() { problem_->check_inputs(); }

  /// Opens `row` and checks `calls` fresh calls and the inputs.
  void verify(const clgauge::row& row, int calls);

  const clgauge::row& row() const { return row_; }
  double bytes() const { return problem_->bytes(); }

  /// After any exception: saves the data if asked to, drops them since they may be damaged, and
  /// returns the message.
  std::string give_up(const std::exception& error);

 private:
  std::filesystem::path dump_folder_;
  clgauge::row row_;
  std::unique_ptr<problem> problem_;
  clgauge::call call_;
  compute::command_queue* queue_ = nullptr;
  void (*wait_)(compute::command_queue&) = nullptr;
  bool needs_reset_ = false;
};

}  // namespace clgauge
