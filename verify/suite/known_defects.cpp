#include "suite/known_defects.hpp"

#include <algorithm>
#include <vector>

#include "clgauge/registry.hpp"

namespace clgauge::verify {
namespace {

struct defect {
  std::vector<std::string> operations;
  bool (*condition)(const row&);
  const char* cause;
};

bool is_past_float_precision(const row& row) { return row.n > 1 << 24; }
bool is_empty(const row& row) { return row.n == 0; }

/// Of Boost.Compute. docs/boost-compute-defects.md has the smallest input of each.
const std::vector<defect>& boost_defects() {
  static const std::vector<defect> table{
      {{"max_element", "min_element", "reduce", "count", "saxpy", "dot", "dotu", "dotc"},
       is_past_float_precision,
       "work is split with ceil(float(count) / parts), which loses elements above 2^24"},
      {{"max_element", "min_element"},
       [](const row& row) {
         return !row.device->is_cpu() && row.pattern != "random" && row.n > 1 << 10;
       },
       "the GPU reduction does not keep the first of equal extrema"},
      {{"max_element", "min_element"},
       [](const row& row) { return row.pattern.starts_with("nan"); },
       "a NaN that opens a block hides the rest of that block"},
      {{"reduce", "dot", "dotu", "dotc"}, is_empty, "an empty range leaves the result unwritten"},
      {{"inclusive_scan", "exclusive_scan"},
       [](const row& row) { return row.device->info().compute_units() == 1; },
       "on one compute unit the CPU scan leaves the end of the output unwritten"},
  };
  return table;
}

}  // namespace

std::optional<std::string> known_defect(const row& row) {
  if (row.implementation->name != "boost") return std::nullopt;
  for (const auto& [operations, condition, cause] : boost_defects()) {
    if (std::ranges::count(operations, row.operation->name) > 0 && condition(row)) return cause;
  }
  return std::nullopt;
}

}  // namespace clgauge::verify
