#pragma once

#include "clgauge/detail/registry.hpp"
#include "clgauge/results.hpp"
#include "ops/tuned/shared/host_visible.hpp"

namespace clgauge::tuned {

/// Brings the one value that a kernel writes to `buffer()` to the host.
class scalar_result {
 public:
  explicit scalar_result(device& device);

  const compute::buffer& buffer() const { return buffer_; }

  /// A call that runs `launches`. Once the queue has finished, `value` is on the host.
  call deliver(call launches, scalar_argument& value) const;

 private:
  compute::command_queue queue_;
  compute::buffer buffer_;
  std::shared_ptr<host_visible> visible_;
  std::unique_ptr<pinned_bytes> on_host_;  ///< Where the value is read to, without `visible_`.
};

}  // namespace clgauge::tuned
