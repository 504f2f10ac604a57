#include "record/profile/work_sizes.hpp"

#include <algorithm>
#include <ranges>

namespace clgauge::record {

void work_sizes::add(const work_size& size, double seconds, std::uint64_t count) {
  constexpr std::size_t most_known = 8 * most_listed;
  if (by_size_.size() == most_known && !by_size_.contains(size)) {
    std::map<work_size, durations> longer_half;
    for (const work_size& kept : ranked(most_known / 2)) longer_half.insert(by_size_.extract(kept));
    by_size_ = std::move(longer_half);
  }
  by_size_[size].add(seconds, count);
  scale& similar = by_scale_[size.scale()];
  similar.times.add(seconds, count);
  if (const double each = seconds / static_cast<double>(count); each >= similar.longest_seconds) {
    similar.example = size;
    similar.longest_seconds = each;
  }
}

std::vector<work_size> work_sizes::ranked(std::size_t most) const {
  std::multimap<double, work_size, std::greater<>> by_time;
  for (const auto& [size, times] : by_size_) by_time.emplace(times.total_seconds(), size);
  return std::ranges::to<std::vector>(by_time | std::views::values | std::views::take(most));
}

const durations* work_sizes::times_of(const work_size& size) const {
  const auto found = by_size_.find(size);
  return found == by_size_.end() ? nullptr : &found->second;
}

const work_sizes::scale* work_sizes::scale_of(const work_size& size) const {
  const auto found = by_scale_.find(size.scale());
  return found == by_scale_.end() ? nullptr : &found->second;
}

const work_sizes::scale& work_sizes::usual_scale() const {
  const auto total = [](const auto& each) { return each.second.times.total_seconds(); };
  return std::ranges::max_element(by_scale_, {}, total)->second;
}

}  // namespace clgauge::record
