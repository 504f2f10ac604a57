#pragma once

#include <filesystem>
#include <string>

#include "record/capture/case_draft.hpp"

namespace clgauge::record {

/// The perf_suite that came with this program. Throws usage_error if it is missing.
std::filesystem::path replaying_suite();

/// `command` with its output dropped. A worker would repeat the compiler's warnings and the
/// kernel's printf for every replay; its errors come through the supervisor.
std::vector<std::string> silenced(std::vector<std::string> command);

/// A worker that lists the case's row. Throws model::row_error if the row is left out, and
/// usage_error if no worker starts.
worker::supervisor suite_for(const std::filesystem::path& case_file,
                             const std::string& device_choice, double timeout_seconds,
                             const std::vector<std::string>& flags = {});

/// Whether a replay got other values than the program did.
bool is_mismatch(const model::row_error& error);

/// Runs the drafts of one case in workers of perf_suite.
class replayer {
 public:
  replayer(const snapshot_entry& snapshot, const std::string& device_choice,
           double timeout_seconds);

  struct effort {
    int least_rounds;
    int most_rounds;
    double seconds;
  };
  static constexpr effort brief{1, 10, 0.25};
  static constexpr effort usual{3, 10, 0.5};
  static constexpr effort thorough{3, 100, 3};

  /// Throws model::row_error unless every call passes its check.
  void replay(const case_draft& draft, const effort& limits) {
    replay(draft, limits, timeout_seconds_);
  }

  /// Of the last replay that passed.
  double seconds_per_call() const { return seconds_per_call_; }

  // A kernel that does read its poison may never end, so these two give up far sooner than the
  // timeout. That needs a replay that has passed before.

  bool passes_on_poison(const case_draft& draft);

  /// What one call leaves in `output`, whose elements must have no padding. Nothing if the call
  /// fails in another way than by a mismatch.
  std::optional<std::string> bytes_left_in(const case_draft& draft,
                                           const case_draft::array& output) const;

 private:
  /// Starts a worker, in which a first call has passed.
  worker::supervisor open(const case_draft& draft, double timeout_seconds,
                          const std::vector<std::string>& flags = {}) const;
  void replay(const case_draft& draft, const effort& limits, double timeout_seconds);
  double timeout_on_poison() const;

  std::string device_choice_;
  std::vector<std::string> flags_;
  double timeout_seconds_;
  double seconds_per_call_ = 0;
  double seconds_to_open_ = 0;
};

}  // namespace clgauge::record
