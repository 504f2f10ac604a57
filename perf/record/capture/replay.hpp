#pragma once

#include "record/capture/case_draft.hpp"
#include "record/capture/replay_service.hpp"
#include "worker/supervisor.hpp"

namespace clgauge::record {

/// Runs drafts in a worker on the device that was recorded. Members throw model::row_error.
class replayer {
 public:
  /// Starts the worker. Throws usage_error if that fails.
  replayer(const device_identity& device, double timeout_seconds);

  /// The value of perf_suite's --device that chooses the worker's device, and no other of its name.
  std::string device_choice() const { return worker_.hello().context.at("device_choice"); }
  double device_memory_bytes() const { return worker_.hello().context.at("memory_bytes"); }

  /// Before the drafts of another launch. On a CPU they get a fresh worker: an earlier kernel may
  /// have strayed in the process's own memory, and they must not be blamed for that.
  void turn_to_next_launch();

  kernel_signature signature_of(const case_draft& draft);

  static constexpr replay_effort only_timing{1, 3, 0.05};
  static constexpr replay_effort brief{1, 10, 0.25};
  static constexpr replay_effort usual{3, 10, 0.5};
  static constexpr replay_effort thorough{3, 100, 3};

  /// Throws unless every call passes its check.
  void replay(const case_draft& draft, const replay_effort& effort);

  /// Of the last replay that passed.
  double seconds_per_call() const { return seconds_per_call_; }

  // A kernel that does read its poison may never end, and neither may a driver's compiler on an
  // instrumented kernel. So these give up far sooner than the timeout, if a replay has passed.

  bool passes_on_poison(const case_draft& draft);

  /// What one call leaves in `output`. Nothing if the call fails.
  std::optional<std::string> bytes_left_in(const case_draft& draft,
                                           const case_draft::array& output);

  launch_path path_of(const case_draft& draft);

 private:
  json ask_about(const case_draft& draft, json request);

  /// The worker gets `least_seconds`, and ten times as long as it has taken to open the case.
  void impatiently(double least_seconds, const std::function<void()>& requests);

  worker::supervisor worker_;
  bool has_launched_ = false;
  double seconds_per_call_ = 0;
  double seconds_to_open_ = 0;
};

}  // namespace clgauge::record
