#pragma once

#include <algorithm>
#include <cstdint>

namespace clgauge::record::layer {

enum class snapshot_need {
  none,
  first,   ///< The kernel has no snapshot yet.
  larger,  ///< The launch has over twice the work-items of any that was tried.
  later,   ///< The early launches may have been a warm-up.
};

/// Says which launches of one kernel to save. Nobody knows yet which will be typical, so a few are
/// saved and perf_record chooses afterwards. The gaps grow geometrically, so the tries stay few.
class snapshot_schedule {
 public:
  snapshot_need on_launch(std::uint64_t items) {
    const bool is_larger = items / 2 > most_items_;
    if (++launches_ < next_launch_ && !is_larger) return snapshot_need::none;
    most_items_ = std::max(most_items_, items);
    next_launch_ = has_snapshot_ ? 4 * launches_ : launches_ + launches_ / 4 + 1;
    if (!has_snapshot_) return snapshot_need::first;
    return is_larger ? snapshot_need::larger : snapshot_need::later;
  }

  void on_saved() {
    has_snapshot_ = true;
    next_launch_ = 4 * launches_;
  }

 private:
  std::uint64_t launches_ = 0;
  std::uint64_t next_launch_ = 1;
  std::uint64_t most_items_ = 0;
  bool has_snapshot_ = false;
};

}  // namespace clgauge::record::layer
