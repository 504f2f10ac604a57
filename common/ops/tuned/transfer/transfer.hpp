#pragma once

#include <optional>

#include "clgauge/detail/registry.hpp"
#include "ops/tuned/shared/tuning.hpp"

namespace clgauge::tuned {

/// Pageable memory at `host`, and where its bytes go to or come from.
struct transfer {
  compute::command_queue queue;
  compute::buffer buffer;
  std::byte* host;
  std::size_t bytes;
  bool is_upload;

  /// Moves part of the buffer from or to `memory`. Without `done` it waits, which is the faster way
  /// through NVIDIA's driver for pageable memory.
  void enqueue(std::size_t offset, std::size_t count, std::byte* memory, cl_event* done) const;
};

/// The driver stages pageable memory on one thread, which is far slower than the bus. Here several
/// threads copy to or from a ring of pinned slots, while the bus works on the other slots.
call through_pinned_ring(const row& row, const tuning& chosen, const transfer& job);

/// For a download of a few megabytes, the ring's commands and events cost more than its bytes do.
/// Here one kernel writes to pinned memory, and the threads copy each piece as it arrives. Empty if
/// the device has no `host_visible` memory.
std::optional<call> through_download_kernel(const row& row, const tuning& chosen,
                                            const transfer& job);

}  // namespace clgauge::tuned
