#include "record/profile/durations.hpp"

#include <algorithm>
#include <span>

#include "support/statistics.hpp"

namespace clgauge::record {
namespace {

std::int64_t summed_length(std::span<const std::pair<std::int64_t, std::int64_t>> intervals) {
  std::int64_t sum = 0;
  for (const auto& [start, end] : intervals) sum += end - start;
  return sum;
}

}  // namespace

// Reservoir sampling.
void durations::add(double seconds, std::uint64_t count) {
  total_seconds_ += seconds;
  const double each = seconds / static_cast<double>(count);
  for (const std::uint64_t last = count_ + count; count_ < last;) {
    if (++count_ <= sample_size) {
      sample_.push_back(each);
    } else if (const std::uint64_t place = random_() % count_; place < sample_size) {
      sample_[place] = each;
    }
  }
}

double durations::median_seconds() const { return sample_.empty() ? 0 : median(sample_); }

void covered_time::add(std::int64_t start, std::int64_t end) {
  constexpr std::size_t most_intervals = 1 << 20;
  first_ = std::min(first_, start);
  last_ = std::max(last_, end);
  recent_.emplace_back(start, end);
  if (recent_.size() < most_intervals) return;
  merge(recent_);
  const auto kept =
      recent_.end() - std::min<std::ptrdiff_t>(std::ssize(recent_), most_intervals / 2);
  older_nanoseconds_ += summed_length({recent_.begin(), kept});
  recent_.erase(recent_.begin(), kept);
}

void covered_time::merge(std::vector<interval>& intervals) {
  if (!std::ranges::is_sorted(intervals)) std::ranges::sort(intervals);
  std::size_t count = 0;
  for (const interval& next : intervals) {
    if (count > 0 && next.first <= intervals[count - 1].second) {
      intervals[count - 1].second = std::max(intervals[count - 1].second, next.second);
    } else {
      intervals[count++] = next;
    }
  }
  intervals.resize(count);
}

double covered_time::span_seconds() const {
  return first_ > last_ ? 0 : static_cast<double>(last_ - first_) * 1e-9;
}

double covered_time::gap_seconds() const {
  std::vector<interval> merged = recent_;
  merge(merged);
  const std::int64_t covered = older_nanoseconds_ + summed_length(merged);
  return std::max(0.0, span_seconds() - static_cast<double>(covered) * 1e-9);
}

}  // namespace clgauge::record
