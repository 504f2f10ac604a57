#include "gate/verdicts/other_work.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "support/text.hpp"

namespace clgauge::gate {
namespace {

using array_list = std::vector<model::array_info>;

/// Some padding or a small table explains no change of time that a threshold would see.
constexpr double max_size_change = 0.01;

/// An operation may compute its tolerance from the data, so that it moves with the seed.
constexpr double max_tolerance_growth = 2;

bool is_read(const model::array_info& array) {
  return array.role == "input" || array.role == "inout";
}
bool is_checked(const model::array_info& array) {
  return array.role == "output" || array.role == "inout";
}

std::optional<std::string> other_size(const std::string& what, double before, double after) {
  if (std::abs(after - before) <= max_size_change * before) return std::nullopt;
  return fmt::format("{} {} instead of {}", what, format_bytes(after), format_bytes(before));
}

std::optional<std::string> looser_check(const model::array_info& before,
                                        const model::array_info& after) {
  for (const auto& [kind, tolerance] :
       {std::pair("absolute", &model::array_info::absolute),
        std::pair("relative", &model::array_info::relative),
        std::pair("absolute", &model::array_info::absolute_elsewhere),
        std::pair("relative", &model::array_info::relative_elsewhere)}) {
    if (after.*tolerance <= max_tolerance_growth * before.*tolerance) continue;
    return fmt::format("the {} tolerance of {} is {:g} instead of {:g}", kind, after.name,
                       after.*tolerance, before.*tolerance);
  }
  if (after.any_order && !before.any_order) return after.name + " may now come in any order";
  return std::nullopt;
}

double total_bytes(const array_list& arrays) {
  double bytes = 0;
  for (const model::array_info& array : arrays) bytes += static_cast<double>(array.bytes);
  return bytes;
}

/// Each array of `after` with its namesake. Arrays that were renamed are paired in their order.
std::vector<std::pair<model::array_info, model::array_info>> partners(array_list before,
                                                                      array_list after) {
  std::vector<std::pair<model::array_info, model::array_info>> pairs;
  std::erase_if(after, [&](const model::array_info& array) {
    const auto namesake = std::ranges::find(before, array.name, &model::array_info::name);
    if (namesake == before.end()) return false;
    pairs.emplace_back(*namesake, array);
    before.erase(namesake);
    return true;
  });
  pairs.append_range(std::views::zip(before, after));
  return pairs;
}

/// Among the arrays that have a role in common. Scratch arrays are the kernel's own business.
std::optional<std::string> other_arrays(array_list before, array_list after,
                                        bool (*has_role)(const model::array_info&),
                                        const std::string& all) {
  std::erase_if(before, std::not_fn(has_role));
  std::erase_if(after, std::not_fn(has_role));
  for (const auto& [old, now] : partners(before, after)) {
    if (auto change = other_size(now.name + " holds", static_cast<double>(old.bytes),
                                 static_cast<double>(now.bytes))) {
      return change;
    }
    if (!old.values.empty() && !now.values.empty() && old.values != now.values) {
      return fmt::format("{} holds {} instead of {}", now.name, now.values, old.values);
    }
    if (auto change = looser_check(old, now); change && is_checked(old)) return change;
  }
  return other_size(all + " hold", total_bytes(before), total_bytes(after));
}

}  // namespace

std::optional<std::string> other_work(const row_result& earlier, const row_result& later) {
  if (earlier.samples.empty() || later.samples.empty()) return std::nullopt;
  if (!earlier.arrays.empty() && !later.arrays.empty()) {
    const auto inputs = other_arrays(earlier.arrays, later.arrays, is_read, "the inputs");
    return inputs ? inputs : other_arrays(earlier.arrays, later.arrays, is_checked, "the outputs");
  }
  // Older suites and files list no arrays. A case's bytes follow from its arrays, so they can stand
  // in. Those of a C++ operation may depend on the seed, and its size is in its name anyway.
  const auto is_case = [](const model::row_description& row) {
    return !row.input.empty() && row.type.empty();
  };
  if (!is_case(earlier.row) || !is_case(later.row)) return std::nullopt;
  return other_size("a call moves", earlier.row.bytes, later.row.bytes);
}

bool has_more_data(const row_result& later, const row_result& earlier) {
  const bool lists_arrays = !earlier.arrays.empty() && !later.arrays.empty();
  const auto bytes = [&](const row_result& row) {
    array_list arrays = row.arrays;
    std::erase_if(arrays, [](const auto& each) { return !is_read(each) && !is_checked(each); });
    return lists_arrays ? total_bytes(arrays) : row.row.bytes;
  };
  return bytes(later) > (1 + max_size_change) * bytes(earlier);
}

std::optional<std::string> why_not_comparable(const row_result& baseline,
                                              const row_result& candidate) {
  return baseline.row.name == candidate.row.name ? other_work(baseline, candidate) : std::nullopt;
}

}  // namespace clgauge::gate
