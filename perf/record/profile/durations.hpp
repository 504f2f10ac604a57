#pragma once

#include <cstdint>
#include <random>
#include <vector>

namespace clgauge::record {

/// The times of any number of commands, in bounded memory.
class durations {
 public:
  /// `seconds` are those of all `count` commands.
  void add(double seconds, std::uint64_t count = 1);

  std::uint64_t count() const { return count_; }
  double total_seconds() const { return total_seconds_; }

  /// Exact up to `sample_size` commands, and that of a uniform sample beyond. Zero for none.
  double median_seconds() const;

  static constexpr std::size_t sample_size = 4096;

 private:
  std::uint64_t count_ = 0;
  double total_seconds_ = 0;
  std::vector<double> sample_;
  std::minstd_rand random_;
};

/// The time that is covered by at least one of any number of intervals, in bounded memory.
class covered_time {
 public:
  void add(std::int64_t start, std::int64_t end);

  /// From the first start to the last end.
  double span_seconds() const;

  /// The part of the span that no interval covers. Beyond a million separate intervals the oldest
  /// are only summed up, so one that is added much later may count twice.
  double gap_seconds() const;

 private:
  using interval = std::pair<std::int64_t, std::int64_t>;
  static void merge(std::vector<interval>& intervals);

  std::vector<interval> recent_;
  std::int64_t older_nanoseconds_ = 0;
  std::int64_t first_ = INT64_MAX;
  std::int64_t last_ = INT64_MIN;
};

}  // namespace clgauge::record
