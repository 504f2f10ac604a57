#pragma once

#include <list>

#include "record/capture/replay.hpp"

namespace clgauge::record {

/// One kernel on its way to its cases.
struct kernel_job {
  kernel_profile& kernel;
  double share;
  std::string name{};              ///< Of its main case, as the shelf has reserved it.
  std::list<case_draft> drafts{};  ///< Those that were kept, in the order of `kept_case::all`.

  /// Whether an error, such as a full disk, has kept a case from being written.
  bool has_failed = false;
};

/// Turns snapshots into replayed cases. It is for one thread, with which its workers end.
class case_maker {
 public:
  case_maker(case_shelf& shelf, double timeout_seconds)
      : shelf_(shelf), timeout_seconds_(timeout_seconds) {}

  /// Starts a worker, unless there is one. Throws usage_error if that fails.
  replayer& replayer_on(const device_identity& device);

  /// Afterwards the kernel has its cases, or a reason.
  void make(kernel_job& job);

  /// Times the job's cases again, now that nothing else runs.
  void time_alone(kernel_job& job);

  /// Replays the kernel's cases once more, instrumented.
  model::sanitizer_report sanitize(const kernel_profile& kernel);

 private:
  kernel_signature signature_of(case_draft& draft);
  kept_case confirm(case_draft& draft, const kernel_profile& kernel);
  void add_further_cases(kernel_job& job, const kernel_signature& signature, kept_case& main);
  void keep(kernel_job& job, const kept_case& made);

  case_shelf& shelf_;
  double timeout_seconds_;
  std::map<device_identity, replayer> replayers_;
};

}  // namespace clgauge::record
