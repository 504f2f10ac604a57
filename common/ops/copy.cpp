#include "ops/copy.hpp"

#include <boost/compute/algorithm/copy.hpp>
#include <cstring>

#include "ops/tuned/tuned.hpp"

namespace clgauge::ops {
namespace {

template <class T>
call stock_copy(copy_to_device<T>& op, compute::command_queue& queue) {
  return [&, from = op.x.data()] { compute::copy(from, from + op.x.size(), op.y.begin(), queue); };
}

template <class T>
call stock_copy(copy_to_host<T>& op, compute::command_queue& queue) {
  return [&, to = op.y.data()] { compute::copy(op.x.begin(), op.x.end(), to, queue); };
}

/// Maps the `bytes` of `buffer`, lets `copy` work on them, and unmaps them.
template <class Copy>
call while_mapped(compute::command_queue& queue, const compute::buffer& buffer, cl_map_flags access,
                  std::size_t bytes, Copy copy) {
  return [=, &queue] {
    if (bytes == 0) return;
    void* mapped = queue.enqueue_map_buffer(buffer, access, 0, bytes);
    copy(mapped, bytes);
    queue.enqueue_unmap_buffer(buffer, mapped);
  };
}

}  // namespace

CLGAUGE_IMPLEMENTATION(copy_to_device, boost, .max_elements = SIZE_MAX) {
  return stock_copy(op, queue);
}
CLGAUGE_IMPLEMENTATION(copy_to_device, pinned) { return stock_copy(op, queue); }
CLGAUGE_IMPLEMENTATION(copy_to_device, mapped, .works_on_host = true, .role = role::context) {
  return while_mapped(queue, op.y.buffer(), CL_MAP_WRITE_INVALIDATE_REGION, op.x.size() * sizeof(T),
                      [&](void* to, std::size_t bytes) { std::memcpy(to, op.x.data(), bytes); });
}

CLGAUGE_IMPLEMENTATION(copy_to_host, boost, .max_elements = SIZE_MAX) {
  return stock_copy(op, queue);
}
CLGAUGE_IMPLEMENTATION(copy_to_host, pinned) { return stock_copy(op, queue); }
CLGAUGE_IMPLEMENTATION(copy_to_host, mapped, .works_on_host = true, .role = role::context) {
  return while_mapped(
      queue, op.x.buffer(), CL_MAP_READ, op.x.size() * sizeof(T),
      [&](void* from, std::size_t bytes) { std::memcpy(op.y.data(), from, bytes); });
}

CLGAUGE_IMPLEMENTATION(copy_on_device, boost, .max_elements = SIZE_MAX) {
  return [&] { compute::copy(op.x.begin(), op.x.end(), op.y.begin(), queue); };
}
CLGAUGE_IMPLEMENTATION(copy_on_device, std) {
  return [x = op.x.span(), y = op.y.data()] { std::ranges::copy(x, y); };
}

CLGAUGE_IMPLEMENTATION(copy_to_device, tuned, tuned::transfer_options()) {
  return tuned::copy_to_device(row, op.x.data(), op.y.buffer());
}
CLGAUGE_IMPLEMENTATION(copy_to_host, tuned, tuned::transfer_options()) {
  return tuned::copy_to_host(row, op.x.buffer(), op.y.data());
}
CLGAUGE_IMPLEMENTATION(copy_on_device, tuned, tuned::streaming_options()) {
  return tuned::copy(row, op.x.buffer(), op.y.buffer());
}

}  // namespace clgauge::ops
