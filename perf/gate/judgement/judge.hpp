#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "gate/judgement/remark.hpp"
#include "gate/judgement/verdict.hpp"

namespace clgauge::gate {

struct side_time {
  std::optional<double> seconds;
  std::size_t processes = 0;
};

struct judged_row {
  std::string name;
  verdict kind = verdict::inconclusive;
  bool fails_gate = false;
  double threshold = 0;
  side_time baseline;
  side_time candidate;
  std::optional<estimate> change;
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
  std::optional<std::string> shortfall;  ///< Why the gate could not do all that was asked.

  int exit_status() const;
};

/// What differs between judging a live run and judging stored ones.
struct method {
  std::function<estimate(const times& baseline, const times& candidate, double alpha)> estimator;
  std::string unit;         ///< What a process on each side is called, in the plural.
  std::string to_get_more;  ///< How the user adds some.
};

method paired_method();
method unpaired_method(double noise);

judgement judge(const both_sides& sides, const method& method, const rules& rules);

}  // namespace clgauge::gate
