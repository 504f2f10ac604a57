#include "record/layer/hooks.hpp"

namespace clgauge::record::layer {
namespace {

cl_command_queue note_queue(cl_command_queue queue, cl_command_queue_properties asked) {
  if (queue == nullptr) return queue;
  guarded([&](recorder& process) {
    if (process.settings.captures) process.queues.add(queue);
    process.timeline.add_queue(queue, (asked & CL_QUEUE_PROFILING_ENABLE) == 0);
  });
  return queue;
}

cl_command_queue create_queue(cl_context context, cl_device_id device,
                              cl_command_queue_properties asked, cl_int* status) {
  return note_queue(
      driver.clCreateCommandQueue(context, device, asked | CL_QUEUE_PROFILING_ENABLE, status),
      asked);
}

cl_command_queue create_queue_with_properties(cl_context context, cl_device_id device,
                                              const cl_queue_properties* given, cl_int* status) {
  std::vector<cl_queue_properties> properties;
  cl_command_queue_properties asked = 0;
  guarded([&](recorder&) {
    std::vector<cl_queue_properties> list{CL_QUEUE_PROPERTIES, 0};
    for (const auto* pair = given; pair != nullptr && pair[0] != 0; pair += 2) {
      if (pair[0] == CL_QUEUE_PROPERTIES) {
        asked = pair[1];
      } else {
        list.insert(list.end(), pair, pair + 2);
      }
    }
    list[1] = asked | CL_QUEUE_PROFILING_ENABLE;
    list.push_back(0);
    properties = std::move(list);
  });
  // The host enqueues nothing to a queue that is on the device.
  if (properties.empty() || (asked & CL_QUEUE_ON_DEVICE) != 0) {
    return driver.clCreateCommandQueueWithProperties(context, device, given, status);
  }
  return note_queue(
      driver.clCreateCommandQueueWithProperties(context, device, properties.data(), status), asked);
}

/// Libraries such as OpenCV take another path if a queue has profiling.
void hide_added_profiling(recorder& process, cl_command_queue queue, cl_command_queue_info name,
                          void* value) {
  if (name == CL_QUEUE_PROPERTIES && value != nullptr &&
      process.timeline.has_added_profiling(queue)) {
    *static_cast<cl_command_queue_properties*>(value) &= ~CL_QUEUE_PROFILING_ENABLE;
  }
}

}  // namespace

void hook_queues(cl_icd_dispatch& table) {
  table.clCreateCommandQueue = create_queue;
  table.clCreateCommandQueueWithProperties = create_queue_with_properties;
  observe<&cl_icd_dispatch::clGetCommandQueueInfo>(
      table,
      [](recorder& process, cl_int, cl_command_queue queue, cl_command_queue_info name, std::size_t,
         void* value, std::size_t*) { hide_added_profiling(process, queue, name, value); });
}

}  // namespace clgauge::record::layer
