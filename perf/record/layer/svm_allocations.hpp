#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <span>

namespace clgauge::record::layer {

/// What the program has from clSVMAlloc. OpenCL has no query that leads from a pointer to that.
class svm_allocations {
 public:
  struct allocation {
    std::uintptr_t start = 0;
    std::uint64_t bytes = 0;
    bool is_fine_grained = false;  ///< The program can write to it without a command.
  };

  void add(const allocation& made) {
    const std::scoped_lock lock(mutex_);
    // Whatever lay there has been freed by a command, and those are not followed.
    auto first = by_start_.lower_bound(made.start);
    if (first != by_start_.begin() && end_of(std::prev(first)->second) > made.start) --first;
    by_start_.erase(first, by_start_.lower_bound(end_of(made)));
    by_start_[made.start] = made;
  }

  void remove(std::uintptr_t start) {
    const std::scoped_lock lock(mutex_);
    by_start_.erase(start);
  }

  /// The one that holds the first of `addresses` that any does. A pointer may be just past the end.
  std::optional<allocation> holding(std::span<const std::uintptr_t> addresses) {
    const std::scoped_lock lock(mutex_);
    for (const std::uintptr_t address : addresses) {
      const auto next = by_start_.upper_bound(address);
      if (next == by_start_.begin()) continue;
      if (address <= end_of(std::prev(next)->second)) return std::prev(next)->second;
    }
    return std::nullopt;
  }

 private:
  static std::uintptr_t end_of(const allocation& each) { return each.start + each.bytes; }

  std::mutex mutex_;
  std::map<std::uintptr_t, allocation> by_start_;
};

}  // namespace clgauge::record::layer
