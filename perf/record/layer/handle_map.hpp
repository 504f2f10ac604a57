#pragma once

#include <mutex>
#include <unordered_map>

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

}  // namespace clgauge::record::layer
