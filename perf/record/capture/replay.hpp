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

/// Runs drafts in workers of perf_suite, on the device that they were recorded on.
class replayer {
 public:
  replayer(const snapshot_entry& snapshot, double timeout_seconds);

  /// Gives each output of `draft` the narrowest check that holds over many calls, and returns the
  /// time of a call. Throws model::row_error if there is no such check, or the case does not run.
  double settle_checks(case_draft& draft) const;

 private:
  struct effort {
    int most_rounds;
    double seconds;
  };
  static constexpr effort usual{10, 0.5};
  static constexpr effort thorough{100, 3};

  double replay(const case_draft& draft, const effort& limits) const;
  output_check narrowest_check(case_draft& draft, case_draft::array& output, bool may_be_exact,
                               const std::string& difference) const;

  std::vector<std::string> command_;
  double timeout_seconds_;
};

/// Such as "exact", or "hits: any order".
std::string describe_checks(const case_draft& draft);

}  // namespace clgauge::record
