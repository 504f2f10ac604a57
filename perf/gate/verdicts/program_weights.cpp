#include "gate/verdicts/program_weights.hpp"

#include <fmt/format.h>

#include <set>

namespace clgauge::gate {
namespace {

/// A kernel that only one profile has counts with all of its time.
void weigh_profiles(const both_sides& sides, judgement& result) {
  double total = 0;
  for (const judged_row& row : result.rows) total += row.baseline.seconds.value_or(0);
  if (total == 0) return;
  comparison::program_change& program = result.program.emplace();
  for (judged_row& row : result.rows) {
    row.program_share = row.baseline.seconds.value_or(0) / total;
    if (row.kind == verdict::missing) program.add(row.program_share, {-1, -1, -1});
    if (row.kind == verdict::added) {
      const double added = row.candidate.seconds.value_or(0) / total;
      program.total = {program.total.value + added, program.total.lower + added,
                       program.total.upper + added};
    }
    if (!row.change) continue;
    program.add(row.program_share, *row.change);
    const row_result& before = *sides.baseline.find(row.name);
    const row_result& after = *sides.candidate.find(row.name);
    if (before.launches != after.launches) {
      row.notes.push_back(
          {fmt::format("launches: {}, instead of {}", after.launches, before.launches)});
    }
    if (!before.source_hash.empty() && !after.source_hash.empty() &&
        before.source_hash != after.source_hash) {
      row.notes.push_back({"other source or options"});
    }
  }
}

bool has_one_row_for_each_case(const side& rows) {
  std::set<std::string> cases;
  return std::ranges::all_of(rows.rows, [&](const auto& each) {
    const model::row_description& row = each.second.row;
    return row.program_share == 0 || cases.insert(row.operation).second;
  });
}

void weigh_cases(const side& baseline, judgement& result) {
  comparison::program_change program;
  for (judged_row& row : result.rows) {
    if (const row_result* own = baseline.find(row.name)) row.program_share = own->row.program_share;
    if (row.change && row.program_share > 0) program.add(row.program_share, *row.change);
  }
  if (program.is_of_one_program()) result.program = program;
}

}  // namespace

void weigh_by_program(const both_sides& sides, judgement& result) {
  if (sides.baseline.is_profile && sides.candidate.is_profile) {
    weigh_profiles(sides, result);
  } else if (has_one_row_for_each_case(sides.baseline)) {
    weigh_cases(sides.baseline, result);
  }
  for (judged_row& row : result.rows) {
    if (row.program_share == 0) continue;
    row.notes.insert(row.notes.begin(),
                     {fmt::format("{:.1f}% of the program", 100 * row.program_share)});
  }
}

bool is_negligible(double share, const estimate& change, double threshold) {
  // So many such rows together would make the program slower by the threshold.
  constexpr double rows = 50;
  return share > 0 && share * deciding_change(change, threshold).upper < threshold / rows;
}

}  // namespace clgauge::gate
