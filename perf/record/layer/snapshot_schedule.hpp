#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "record/journal/journal.hpp"

namespace clgauge::record::layer {

enum class snapshot_need {
  none,
  first,   ///< The kernel has no snapshot yet.
  larger,  ///< The launch has over twice the work-items of any that was tried.
  later,   ///< The early launches may have been a warm-up, or have taken another path.
};

/// What a launch would ask of the store.
struct store_demand {
  std::uint64_t memory_bytes = 0;  ///< What the kernel can reach.
  std::uint64_t free_bytes = 0;    ///< What the store has left for this launch.
};

/// Says which launches of one kernel to save. Nobody knows yet which will be typical, so a few are
/// saved and perf_record chooses afterwards. The gaps grow geometrically, so the tries stay few.
class snapshot_schedule {
 public:
  snapshot_need on_launch(std::uint64_t items, const std::vector<saved_argument>& arguments) {
    const bool may_take_new_path =
        tries_for_paths_ < most_tries_for_paths && has_new_kind_of_value(arguments);
    if (may_take_new_path) ++tries_for_paths_;
    const bool is_larger = items / 2 > most_items_;
    if (++launches_ < next_launch_ && !is_larger && !may_take_new_path) return snapshot_need::none;
    if (timeouts_ >= most_timeouts) return snapshot_need::none;
    most_items_ = std::max(most_items_, items);
    const bool tries_often = !has_snapshot_ && wasted_seconds_ < most_wasted_seconds;
    next_launch_ = tries_often ? launches_ + launches_ / 4 + 1 : 4 * launches_;
    if (!has_snapshot_) return snapshot_need::first;
    return is_larger ? snapshot_need::larger : snapshot_need::later;
  }

  std::uint64_t launches() const { return launches_; }

  void on_saved() {
    has_snapshot_ = true;
    next_launch_ = 4 * launches_;
  }

  /// Whether to save a launch that has changed nothing, in case that no other does. It may be one
  /// that clears what was clear.
  bool wants_idle_launch() { return !has_snapshot_ && !std::exchange(has_idle_launch_, true); }

  /// A try has held the program up, and saved nothing.
  void on_wasted(double seconds) { wasted_seconds_ += seconds; }

  /// A launch did not end while the layer waited for it.
  void on_timeout() { ++timeouts_; }

  /// The data did not fit. That shows only once they have been read, since equal data are stored
  /// once and unchanged data need no second copy.
  void on_too_large(const store_demand& demand) { too_large_ = demand; }

  /// Whether a launch that asked no more than this has been read in vain.
  bool is_too_large(const store_demand& demand) const {
    return too_large_ && demand.memory_bytes >= too_large_->memory_bytes &&
           demand.free_bytes <= too_large_->free_bytes;
  }

 private:
  /// Kernels choose their paths by small numbers that stand for modes, by null pointers, and by
  /// whether a step's number is even. So the kinds are 0, 1, 2, 3, even and odd.
  bool has_new_kind_of_value(const std::vector<saved_argument>& arguments) {
    constexpr std::uint64_t modes = 4;
    kinds_seen_.resize(std::max(kinds_seen_.size(), arguments.size()));
    bool has_new = false;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
      const std::vector<std::uint8_t>& value = arguments[index].value;
      std::uint64_t number = 0;
      std::copy_n(value.begin(), std::min(value.size(), sizeof number),
                  reinterpret_cast<std::uint8_t*>(&number));
      const unsigned kind = 1U << (number < modes ? number : modes + number % 2);
      has_new |= (std::exchange(kinds_seen_[index], kinds_seen_[index] | kind) & kind) == 0;
    }
    return has_new;
  }

  static constexpr double most_wasted_seconds = 1;
  static constexpr int most_timeouts = 2;
  static constexpr int most_tries_for_paths = 12;

  std::uint64_t launches_ = 0;
  std::uint64_t next_launch_ = 1;
  std::uint64_t most_items_ = 0;
  std::vector<unsigned> kinds_seen_;  ///< For each argument, a bit for each kind of value.
  int tries_for_paths_ = 0;
  bool has_snapshot_ = false;
  bool has_idle_launch_ = false;
  double wasted_seconds_ = 0;
  int timeouts_ = 0;
  std::optional<store_demand> too_large_;
};

}  // namespace clgauge::record::layer
