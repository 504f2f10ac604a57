#pragma once

#include <optional>
#include <string>
#include <vector>

#include "comparison/program_change.hpp"
#include "gate/verdicts/verdict.hpp"

namespace clgauge::gate {

struct side_time {
  std::optional<double> seconds;
  std::size_t processes = 0;
};

struct judged_row {
  std::string name;
  verdict kind = verdict::inconclusive;
  bool fails_gate = false;
  bool may_hide_slowdown = false;  ///< Not known to be slower, but too uncertain for a pass.
  double threshold = 0;
  double program_share = 0;  ///< Zero unless it is a kernel of a recorded program.
  side_time baseline;
  side_time candidate;
  std::optional<bounded_change> change;
  bool spread_is_assumed = false;
  std::optional<double> visible_slowdown;  ///< Of an inconclusive row, as is the next.
  std::optional<std::size_t> processes_needed;
  std::vector<remark> notes;
};

struct judgement {
  std::string baseline_source;
  std::string candidate_source;
  double confidence = 0;
  std::vector<judged_row> rows;  ///< Worst first.
  std::vector<remark> notes;
  std::optional<comparison::program_change> program;
  std::vector<remark> why_incomplete;  ///< Any of these keeps the gate from passing.

  int exit_status() const;

  /// Whether more than half of the rows that were compared are inconclusive.
  bool is_mostly_inconclusive() const;
};

/// What differs between judging a live run and judging stored ones.
struct method {
  estimator estimate_of;
  std::string unit;         ///< What a process on each side is called, in the plural.
  std::string to_get_more;  ///< How the user adds some.
  /// An inconclusive row gives no pass if its estimate is more than this many times its threshold.
  double max_estimate_per_threshold;
  /// Nor do inconclusive rows beyond this many times their thresholds, if they are a clear
  /// majority.
  double max_common_estimate_per_threshold;
  /// Whether rows that look slower count as evidence for each other. A live run has no need of
  /// that, since it goes on measuring such rows.
  bool pools_slower_rows;
};

method paired_method(const both_sides& sides);
method unpaired_method(double noise);

judgement judge(const both_sides& sides, const method& method, const rules& rules);

}  // namespace clgauge::gate
