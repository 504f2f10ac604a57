#pragma once

#include <mutex>
#include <unordered_map>
#include <vector>

namespace clgauge::record::layer {

/// What the layer knows of each handle of one type, for any thread. An entry stays until the driver
/// uses the handle again.
template <class Handle, class Value>
class handle_map {
 public:
  void set(Handle handle, Value value) {
    const std::scoped_lock lock(mutex_);
    values_[handle] = std::move(value);
  }

  /// An empty value if none was set.
  Value find(Handle handle) {
    const std::scoped_lock lock(mutex_);
    const auto found = values_.find(handle);
    return found == values_.end() ? Value() : found->second;
  }

 private:
  std::mutex mutex_;
  std::unordered_map<Handle, Value> values_;
};

/// The handles of one type to which the program holds a reference. A kernel's argument is only
/// bytes, and asking the driver about bytes that are no handle would crash it.
template <class Handle>
class live_handles {
 public:
  void add(Handle handle) {
    const std::scoped_lock lock(mutex_);
    references_[handle] = 1;
  }

  /// `change` is 1 for a retain, and -1 for a release.
  void count_reference(Handle handle, int change) {
    const std::scoped_lock lock(mutex_);
    const auto found = references_.find(handle);
    if (found == references_.end()) return;
    found->second += change;
    if (found->second == 0) references_.erase(found);
  }

  bool contains(Handle handle) {
    const std::scoped_lock lock(mutex_);
    return references_.contains(handle);
  }

  /// Calls `retain` on each, before another thread can release it.
  std::vector<Handle> retain_all(auto retain) {
    const std::scoped_lock lock(mutex_);
    std::vector<Handle> all;
    for (const auto& [handle, count] : references_) retain(all.emplace_back(handle));
    return all;
  }

 private:
  std::mutex mutex_;
  std::unordered_map<Handle, long> references_;
};

}  // namespace clgauge::record::layer
