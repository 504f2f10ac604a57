// The rows that Boost.Compute is known to get wrong, which verify_suite skips unless it is strict.

#include <algorithm>
#include <cmath>
#include <vector>

#include "clgauge/detail/registry.hpp"

namespace clgauge::ops {
namespace {

struct defect {
  std::vector<std::string> operations;
  bool (*condition)(const row&);
  const char* cause;
};

bool on_cpu(const row& row) { return row.device->is_cpu(); }
std::size_t compute_units(const row& row) { return row.device->info().compute_units(); }

/// Whether `parts` of `ceil(float(count) / parts)` elements each hold fewer than `count`.
bool split_is_short(std::size_t count, std::size_t parts) {
  const float share = std::ceil(static_cast<float>(count) / static_cast<float>(parts));
  return static_cast<std::size_t>(share) * parts < count;
}

/// A GPU's work is split into tiles whose size is a power of two, which divides exactly.
bool loses_elements(const row& row, std::size_t count) {
  return split_is_short(count, on_cpu(row) ? compute_units(row) : 1);
}

/// A CPU leaves fewer elements than this to one work-item.
std::size_t serial_limit(const row& row) { return 16384 * row.type->size; }

bool is_empty(const row& row) { return row.n == 0; }

constexpr const char* float_split =
    "work is split with ceil(float(count) / parts), which loses elements above 2^24";

/// Of Boost.Compute. docs/boost-compute-defects.md has the smallest input of each.
const std::vector<defect>& boost_defects() {
  static const std::vector<defect> table{
      {{"reduce", "saxpy", "dot", "dotu", "dotc", "find", "is_permutation", "nth_element"},
       [](const row& row) { return loses_elements(row, row.n); },
       float_split},
      {{"max_element", "min_element"},
       [](const row& row) { return on_cpu(row) && loses_elements(row, row.n); },
       float_split},
      {{"count", "reduce_by_key"},
       [](const row& row) { return !on_cpu(row) && loses_elements(row, row.n); },
       float_split},
      {{"stable_sort"}, [](const row& row) { return split_is_short(row.n, 1); }, float_split},
      {{"sort", "sort_by_key", "is_permutation"},
       [](const row& row) { return on_cpu(row) && split_is_short(row.n, 1); },
       float_split},
      {{"unique", "unique_copy"},
       [](const row& row) { return row.n > 1 && loses_elements(row, row.n - 1); },
       float_split},
      {{"search", "search_n"},
       [](const row& row) { return row.n > 3 && loses_elements(row, row.n - 3); },
       float_split},
      {{"max_element", "min_element"},
       [](const row& row) {
         const std::vector<std::string> tied{"equal", "negative", "repeated", "limit", "zeros"};
         return !on_cpu(row) && row.n > compute_units(row) * 64 * 256 &&
                std::ranges::count(tied, row.pattern) > 0;
       },
       "a GPU work-item that reads several elements keeps the last of equal extrema"},
      {{"max_element", "min_element"},
       [](const row& row) {
         return on_cpu(row) ? row.pattern == "nan" && row.n >= serial_limit(row)
                            : row.pattern.starts_with("nan") && row.n >= 512;
       },
       "a NaN hides the elements that it is compared with in a parallel search"},
      {{"reduce", "count", "dot", "dotu", "dotc"},
       [](const row& row) {
         const std::size_t partial_sums = (row.n + 1023) / 1024;
         return !on_cpu(row) && partial_sums > 1024 && partial_sums % 1024 != 0;
       },
       "the GPU reduction's second scratch buffer is one element short"},
      {{"reduce", "dot", "dotu", "dotc"}, is_empty, "an empty range leaves the result unwritten"},
      {{"reverse_copy", "mt19937"},
       is_empty,
       "an empty range launches a kernel of no work-items, which OpenCL 1.2 refuses"},
      {{"inclusive_scan", "exclusive_scan"},
       [](const row& row) {
         return on_cpu(row) && compute_units(row) == 1 && row.n >= serial_limit(row);
       },
       "on one compute unit the CPU scan leaves the second half of its output unwritten"},
      {{"copy_if", "partition", "stable_partition", "remove", "unique", "unique_copy"},
       [](const row& row) { return on_cpu(row) && compute_units(row) == 1 && row.n >= 1 << 16; },
       "on one compute unit the CPU scan leaves the second half of the indices unwritten"},
      {{"lower_bound", "partition_point"},
       [](const row& row) { return row.n >= 1 << 14; },
       "the second round of the bisection probes the start of the range again"},
      {{"search", "search_n", "find_end"},
       [](const row& row) { return row.n < 3; },
       "the count of possible matches wraps around if the text is too short"},
      {{"includes"},
       [](const row& row) { return row.pattern == "equal"; },
       "the bisection reads behind the second range, and takes a lower value there for an element"},
      {{"nth_element"},
       [](const row& row) { return row.pattern == "repeated" || row.axis_text("pivot") == "any"; },
       "the selection stops as soon as a copy of the pivot lands on the wanted position"},
  };
  return table;
}

std::string cause_of_defect(const row& row) {
  if (row.implementation->name != "boost") return "";
  for (const auto& [operations, condition, cause] : boost_defects()) {
    if (std::ranges::count(operations, row.operation->name) > 0 && condition(row)) return cause;
  }
  return "";
}

[[maybe_unused]] const defect_list& registered = known_defects().emplace_back(cause_of_defect);

}  // namespace
}  // namespace clgauge::ops
