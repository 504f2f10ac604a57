#pragma once

#include <array>
#include <optional>

#include "gate/data/side.hpp"
#include "gate/verdicts/estimators.hpp"
#include "gate/verdicts/rules.hpp"

namespace clgauge::gate {

/// Worst first.
enum class verdict {
  failed,
  missing,
  not_comparable,
  slower,
  inconclusive,
  added,
  faster,
  not_slower,  ///< It looks faster, but that is not shown.
  same,
  left_out,
};

inline constexpr std::array verdict_names{"failed",       "missing", "not comparable", "slower",
                                          "inconclusive", "new",     "faster",         "not slower",
                                          "same",         "left out"};

inline const char* name_of(verdict kind) {
  return verdict_names.at(static_cast<std::size_t>(kind));
}

/// Those that neither side leaves out.
std::size_t count_common_rows(const both_sides& sides);

/// Each common row gets an equal share of the gate's error rate (Bonferroni).
double alpha_per_row(const both_sides& sides, const rules& rules);

/// Slower, faster, not slower, same or inconclusive.
verdict classify(const estimate& row, double threshold);

/// The change and the interval that this verdict rests on.
bounded_change deciding_change(const estimate& row, double threshold);

/// Whether the row may take twice as long as it did, or exceed a threshold that is wider still.
/// No gate passes with such a row.
bool may_have_doubled(const estimate& row, double threshold);

enum class need {
  none,
  wanted,  ///< Inconclusive, or not slower but perhaps faster.
  urgent,  ///< It looks slower, or may have doubled.
};

/// How much a row of a live run needs another pair of processes.
need need_for_pairs(const estimate& row, double threshold);

/// The smallest estimate that would have been called slower; empty if none would.
std::optional<double> smallest_visible_slowdown(const estimate& row, double threshold);

inline constexpr std::size_t max_advised_processes = 1000;

/// How many processes a side would decide the row if its estimate and spread stayed as they are.
/// Empty if `max_advised_processes` would not.
std::optional<std::size_t> processes_to_settle(const estimate& row, double threshold);

}  // namespace clgauge::gate
