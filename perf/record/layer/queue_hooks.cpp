// Each queue gets profiling, and the program must not notice: libraries such as OpenCV take another
// path if a queue has it.

#include "record/layer/hooks.hpp"

namespace clgauge::record::layer {
namespace {

bool has_profiling(cl_command_queue_properties flags) {
  return (flags & CL_QUEUE_PROFILING_ENABLE) != 0;
}

cl_command_queue note_queue(cl_command_queue queue, cl_command_queue_properties flags,
                            std::span<const cl_queue_properties> list) {
  if (queue == nullptr) return queue;
  guarded([&](recorder& process) {
    std::optional<asked_queue> asked;
    if (!has_profiling(flags)) asked.emplace(std::from_range, list);
    process.asked_queues.set(queue, std::move(asked));
    if (process.settings.captures) process.queues.add(queue);
    process.timeline.add_queue(queue);
  });
  return queue;
}

cl_command_queue create_queue(cl_context context, cl_device_id device,
                              cl_command_queue_properties flags, cl_int* status) {
  return note_queue(
      driver.clCreateCommandQueue(context, device, flags | CL_QUEUE_PROFILING_ENABLE, status),
      flags, {});
}

cl_command_queue create_queue_with_properties(cl_context context, cl_device_id device,
                                              const cl_queue_properties* given, cl_int* status) {
  cl_command_queue_properties flags = 0;
  std::size_t length = 0;
  for (; given != nullptr && given[length] != 0; length += 2) {
    if (given[length] == CL_QUEUE_PROPERTIES) flags = given[length + 1];
  }
  const std::span list(given, given == nullptr ? 0 : length + 1);

  std::vector<cl_queue_properties> changed;
  // The host enqueues nothing to a queue that is on the device.
  const bool is_on_device = (flags & CL_QUEUE_ON_DEVICE) != 0;
  if (!has_profiling(flags) && !is_on_device) {
    guarded([&](recorder&) {
      std::vector<cl_queue_properties> all{CL_QUEUE_PROPERTIES, flags | CL_QUEUE_PROFILING_ENABLE};
      for (std::size_t at = 0; at < length; at += 2) {
        if (given[at] != CL_QUEUE_PROPERTIES) all.insert(all.end(), {given[at], given[at + 1]});
      }
      all.push_back(0);
      changed = std::move(all);
    });
  }
  cl_command_queue queue = driver.clCreateCommandQueueWithProperties(
      context, device, changed.empty() ? given : changed.data(), status);
  return is_on_device ? queue : note_queue(queue, flags, list);
}

std::optional<asked_queue> as_asked(cl_command_queue queue) {
  std::optional<asked_queue> asked;
  guarded([&](recorder& process) { asked = process.asked_queues.find(queue); });
  return asked;
}

cl_int get_queue_info(cl_command_queue queue, cl_command_queue_info name, std::size_t room,
                      void* value, std::size_t* size) {
  const bool would_show = name == CL_QUEUE_PROPERTIES || name == CL_QUEUE_PROPERTIES_ARRAY;
  const std::optional<asked_queue> asked = would_show ? as_asked(queue) : std::nullopt;
  if (asked && name == CL_QUEUE_PROPERTIES_ARRAY) {
    // A driver before OpenCL 3.0 refuses this query, and the program must get that answer.
    std::size_t drivers_size = 0;
    const cl_int status = driver.clGetCommandQueueInfo(queue, name, 0, nullptr, &drivers_size);
    if (status != CL_SUCCESS) return status;
    return answer_query(std::as_bytes(std::span(*asked)), room, value, size);
  }
  const cl_int status = driver.clGetCommandQueueInfo(queue, name, room, value, size);
  if (asked && status == CL_SUCCESS && value != nullptr) {
    *static_cast<cl_command_queue_properties*>(value) &= ~CL_QUEUE_PROFILING_ENABLE;
  }
  return status;
}

cl_int get_timestamp(cl_event event, cl_profiling_info name, std::size_t room, void* value,
                     std::size_t* size) {
  cl_command_queue queue = nullptr;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers.
  driver.clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof queue, static_cast<void*>(&queue),
                        nullptr);
  if (as_asked(queue)) return CL_PROFILING_INFO_NOT_AVAILABLE;
  return driver.clGetEventProfilingInfo(event, name, room, value, size);
}

}  // namespace

void hook_queues(cl_icd_dispatch& table) {
  table.clCreateCommandQueue = create_queue;
  table.clCreateCommandQueueWithProperties = create_queue_with_properties;
  table.clGetCommandQueueInfo = get_queue_info;
  table.clGetEventProfilingInfo = get_timestamp;
}

}  // namespace clgauge::record::layer
