#pragma once

#include <CL/cl.h>

#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

namespace clgauge::record::layer {

/// How the program asked for a queue to which the layer has added profiling.
struct asked_queue {
  /// What CL_QUEUE_PROPERTIES_ARRAY must answer: the program's list with its final zero, if any.
  std::vector<cl_queue_properties> properties{};
};

/// The queues that the program must still see without profiling. An entry stays until the driver
/// uses the handle again.
class asked_queues {
 public:
  /// `asked` is nothing if the queue is as the program asked for it.
  void set(cl_command_queue queue, std::optional<asked_queue> asked) {
    const std::scoped_lock lock(mutex_);
    queues_[queue] = std::move(asked);
  }

  std::optional<asked_queue> find(cl_command_queue queue) {
    const std::scoped_lock lock(mutex_);
    const auto found = queues_.find(queue);
    return found == queues_.end() ? std::nullopt : found->second;
  }

 private:
  std::mutex mutex_;
  std::unordered_map<cl_command_queue, std::optional<asked_queue>> queues_;
};

}  // namespace clgauge::record::layer
