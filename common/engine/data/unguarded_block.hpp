#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "clgauge/memory.hpp"

namespace clgauge {

/// Memory that has no room for guard zones. They lie on the host, where nothing can touch them.
class unguarded_block : public block {
 public:
  void write(std::size_t offset, std::span<const std::byte> bytes) final {
    if (is_guard(offset)) return guards_[offset].assign(bytes.begin(), bytes.end());
    write_elements(offset - guard_bytes, bytes);
  }

  void read(std::size_t offset, std::span<std::byte> bytes) final {
    if (is_guard(offset)) return void(std::ranges::copy(guards_[offset], bytes.begin()));
    read_elements(offset - guard_bytes, bytes);
  }

 protected:
  unguarded_block(device& device, std::size_t bytes) : queue_(device.queue()), bytes_(bytes) {}

  /// These count `offset` from the first element.
  virtual void write_elements(std::size_t offset, std::span<const std::byte> bytes) = 0;
  virtual void read_elements(std::size_t offset, std::span<std::byte> bytes) = 0;

  compute::command_queue queue_;
  std::size_t bytes_;

 private:
  bool is_guard(std::size_t offset) const { return offset == 0 || offset == guard_bytes + bytes_; }

  std::map<std::size_t, std::vector<std::byte>> guards_;  ///< By their offsets.
};

}  // namespace clgauge
