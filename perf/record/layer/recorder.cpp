#include "record/layer/recorder.hpp"

#include <pthread.h>

#include <cstdlib>

namespace clgauge::record::layer {
namespace {

const layer_settings* settings_of_run = nullptr;
std::atomic<recorder*> current_recorder = nullptr;
std::atomic<int> failure_count = 0;
std::atomic<bool> does_loader_announce_exit = false;
std::atomic<bool> has_collected_last_times = false;

}  // namespace

bool start_recording() try {
  const char* text = std::getenv(settings_variable);
  if (text == nullptr) return false;
  settings_of_run = new layer_settings(json::parse(text));
  this_process();
  pthread_atfork(nullptr, nullptr, [] { current_recorder = nullptr; });
  return true;
} catch (const std::exception&) {
  return false;
}

recorder& this_process() {
  recorder* current = current_recorder;
  if (current != nullptr) return *current;
  auto fresh = std::make_unique<recorder>(*settings_of_run);
  return current_recorder.compare_exchange_strong(current, fresh.get()) ? *fresh.release()
                                                                        : *current;
}

void collect_last_times() {
  // If the process has two loaders, the first is already gone when the second calls.
  if (current_recorder == nullptr || has_collected_last_times.exchange(true)) return;
  guarded([](recorder& process) {
    process.timeline.collect_last();
    if (process.timeline.pending_count() == 0) return;
    process.journal.append(entry_kind::note,
                           "Commands that had not finished when the program ended are left out.");
  });
}

void leave_exit_to_loader() { does_loader_announce_exit = true; }

void collect_at_exit() {
  [[maybe_unused]] static const int once =
      does_loader_announce_exit ? 0 : std::atexit(collect_last_times);
}

void note_failure(const std::exception& error) try {
  constexpr int most_notes = 10;
  recorder* process = current_recorder;
  if (process == nullptr || ++failure_count > most_notes) return;
  process->journal.append(entry_kind::note,
                          std::string("A call could not be recorded: ") + error.what() + ".");
} catch (const std::bad_alloc&) {
  return;  // Not even the note fits.
}

}  // namespace clgauge::record::layer
