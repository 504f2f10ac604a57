#include "record/capture/paths_taken.hpp"

#include <ranges>
#include <set>

namespace clgauge::record {

bool paths_taken::would_gain_from(const launch_path& other) const {
  return other.is_reached.size() == all_.is_reached.size() &&
         !std::ranges::equal(other.is_reached, all_.is_reached, std::less_equal());
}

std::size_t paths_taken::closest_case(const launch_path& other) const {
  const auto differences = [&](const launch_path& own) {
    return std::ranges::count(
        std::views::zip_transform(std::not_equal_to(), own.is_reached, other.is_reached), true);
  };
  return std::ranges::min_element(of_cases_, {}, differences) - of_cases_.begin();
}

void paths_taken::add_case(const launch_path& other) {
  of_cases_.push_back(other);
  for (const auto [own, added] : std::views::zip(all_.is_reached, other.is_reached)) own |= added;
}

decltype(kept_case::unreached_lines) paths_taken::unreached_lines() const {
  std::set<std::tuple<std::string, std::uint32_t, std::uint32_t>> in_order;
  for (const auto& [code, is_reached] : std::views::zip(all_.stretches, all_.is_reached)) {
    if (is_reached == 0 && code.first_line > 0)
      in_order.emplace(code.file, code.first_line, code.last_line);
  }
  decltype(kept_case::unreached_lines) by_file;
  for (const auto& [file, first, last] : in_order) {
    auto& lines = by_file[file];
    if (lines.empty() || first > lines.back()[1] + 1) lines.push_back({first, last});
    lines.back()[1] = std::max(lines.back()[1], last);
  }
  return by_file;
}

}  // namespace clgauge::record
