#pragma once

#include <memory>

#include "clgauge/device.hpp"
#include "clgauge/memory.hpp"

namespace clgauge::tuned {

/// A buffer that stays mapped, and shows the host what kernels write with no further command.
class host_visible {
 public:
  /// Null if the device has no such memory. `bytes` is at least 8, and the contents are undefined.
  static std::shared_ptr<host_visible> allocate(device& device, std::size_t bytes);

  host_visible(device& device, const compute::buffer& buffer)
      : buffer_(buffer), mapping_(device, buffer) {}

  const compute::buffer& buffer() const { return buffer_; }
  std::byte* data() { return mapping_.data(); }

 private:
  compute::buffer buffer_;
  pinned_bytes mapping_;
};

}  // namespace clgauge::tuned
