#pragma once

#include <shared_mutex>

#include "record/layer/handles.hpp"
#include "record/layer/kernels.hpp"
#include "record/layer/svm_allocations.hpp"
#include "record/layer/timeline.hpp"

namespace clgauge::record::layer {

/// How the program asked for a queue to which the layer has added profiling. It holds what
/// CL_QUEUE_PROPERTIES_ARRAY must answer: the program's list with its final zero, if any.
using asked_queue = std::vector<cl_queue_properties>;

/// All that the layer knows of this process.
struct recorder {
  explicit recorder(layer_settings chosen) : settings(std::move(chosen)) {}

  const layer_settings settings;
  journal_writer journal{settings.journals};
  layer::store store{settings.store};
  layer::timeline timeline{journal};
  /// The queues that the program must still see without profiling. Nothing for any other.
  handle_map<cl_command_queue, std::optional<asked_queue>> asked_queues;
  layer::programs programs{settings.captures ? &store : nullptr};
  layer::kernels kernels{settings, journal, programs};

  // Only snapshots need the rest.
  live_handles<cl_mem> memories;
  live_handles<cl_sampler> samplers;
  live_handles<cl_command_queue> queues;
  svm_allocations svm;
  std::atomic<long> unset_user_events = 0;
  std::atomic<bool> has_kernel_that_may_wait_for_host = false;

  /// Each enqueue shares it and a snapshot takes it alone, so that no other thread's commands
  /// change the data meanwhile. What a snapshot waits for may depend on those threads, so both go
  /// ahead without it after `longest_pause`. Replaying finds any harm.
  std::shared_timed_mutex enqueue_lock;
  static constexpr std::chrono::seconds longest_pause{2};
};

/// Whether the driver is calling the program back on this thread, which then must not wait.
inline thread_local bool is_in_event_callback = false;

/// Returns false, and records nothing, unless perf_record has started this program.
bool start_recording();

/// Never destroyed, since programs use OpenCL from their own destructors. A forked child gets a
/// fresh one, because the parent's journal, locks and events are not its own.
recorder& this_process();

/// Writes the commands that have completed although the program never waited for them.
void collect_last_times();

/// Says that the loader will have `collect_last_times` called. Such a loader forbids atexit.
void leave_exit_to_loader();

/// Otherwise collects the last times when the process exits. To be called once the driver is in
/// use, so that this happens before the driver's own clean-up.
void collect_at_exit();

void note_failure(const std::exception& error);

/// Runs `step` with the recorder. A failure becomes a note in the profile, and never reaches the
/// program.
void guarded(auto&& step) try { step(this_process()); } catch (const std::exception& error) {
  note_failure(error);
}

}  // namespace clgauge::record::layer
