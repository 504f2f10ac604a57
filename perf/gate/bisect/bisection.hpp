#pragma once

#include <string>
#include <vector>

#include "gate/live/live_options.hpp"
#include "gate/verdicts/judge.hpp"

namespace clgauge::gate {

/// Stands for the folder of a checkout in the command of its suite.
inline constexpr std::string_view checkout_placeholder = "{}";

/// For `perf_gate bisect`.
struct bisect_options {
  std::string repository = ".";
  std::string good;
  std::string bad;
  std::string build_command;  ///< For a shell, in the checkout.
  live_options live;          ///< Both commands hold `checkout_placeholder`.
};

struct bisection_result {
  judgement verdicts;  ///< Of the commit that was found against the good one; else of the bad one.
  std::vector<remark> conclusion;
  int exit_status = 0;
};

/// Finds the first commit at which the rows that differ between the ends fail the gate against the
/// good one. Throws usage_error if an end does not exist, build or run.
bisection_result bisect(const bisect_options& options, const rules& rules);

}  // namespace clgauge::gate
