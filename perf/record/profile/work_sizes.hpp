#pragma once

#include <map>
#include <vector>

#include "record/journal/journal.hpp"
#include "record/profile/durations.hpp"

namespace clgauge::record {

/// The times of one kernel's launches by their work size, in bounded memory.
///
/// A program may use any number of sizes, so those that took the least time are forgotten. No
/// launch is lost from its scale, which holds all sizes between two powers of two of work-items.
class work_sizes {
 public:
  struct scale {
    work_size example{};  ///< The size of its longest launch.
    double longest_seconds = 0;
    durations times{};
  };

  /// `seconds` are those of all `count` launches.
  void add(const work_size& size, double seconds, std::uint64_t count);

  /// The sizes that took the most time, largest total first.
  std::vector<work_size> longest() const { return ranked(most_listed); }
  static constexpr std::size_t most_listed = 64;

  /// Null if no launch of that size has completed, or if it was forgotten.
  const durations* times_of(const work_size& size) const;

  /// Null if no launch of that scale has completed.
  const scale* scale_of(const work_size& size) const;

  /// The one that took the most time. Some launch must have been added.
  const scale& usual_scale() const;

 private:
  std::vector<work_size> ranked(std::size_t most) const;

  std::map<work_size, durations> by_size_;
  std::map<int, scale> by_scale_;
};

}  // namespace clgauge::record
