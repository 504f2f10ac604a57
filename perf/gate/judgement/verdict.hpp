#pragma once

#include <array>
#include <optional>

#include "gate/evidence/side.hpp"
#include "gate/judgement/estimate.hpp"
#include "gate/judgement/rules.hpp"

namespace clgauge::gate {

/// Worst first.
enum class verdict { failed, missing, slower, inconclusive, added, faster, same };

inline constexpr std::array<const char*, 7> verdict_names{
    "failed", "missing", "slower", "inconclusive", "new", "faster", "same"};

inline const char* name_of(verdict kind) {
  return verdict_names.at(static_cast<std::size_t>(kind));
}

std::size_t count_common_rows(const both_sides& sides);

/// Each row's share of the error rate of the whole gate (Bonferroni).
double alpha_per_row(const both_sides& sides, const rules& rules);

/// Slower, faster, same or inconclusive.
verdict classify(const estimate& change, double threshold);

/// Whether measuring can stop. A row that is merely not slower goes on while it looks faster.
bool is_settled(const estimate& change, double threshold);

/// The smallest estimate that would have been called slower; empty if none would.
std::optional<double> smallest_visible_slowdown(const estimate& change, double threshold);

inline constexpr std::size_t max_advised_processes = 1000;

/// How many processes a side, more than `so_far`, would decide the row if its estimate and spread
/// stayed as they are. Empty if `max_advised_processes` would not.
std::optional<std::size_t> processes_to_settle(const estimate& change, double threshold,
                                               std::size_t so_far);

}  // namespace clgauge::gate
