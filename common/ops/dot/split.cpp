#include "ops/dot/split.hpp"

#include "add_part.cl.hpp"
#include "clgauge/kernel.hpp"

namespace clgauge::ops {
namespace {

struct side_part {
  compute::command_queue queue;
  call product;
  kernel add_to_result;
};

tuned::dot_operands part_of(tuned::dot_operands whole, std::size_t index, std::size_t parts) {
  const std::size_t first = whole.n * index / parts;
  whole.n = whole.n * (index + 1) / parts - first;
  whole.x.first += static_cast<int64_t>(first) * whole.x.step;
  whole.y.first += static_cast<int64_t>(first) * whole.y.step;
  return whole;
}

}  // namespace

call split_across_queues(const row& row, const tuned::dot_operands& whole,
                         const dot_method& method) {
  device& device = *row.device;
  const std::size_t parts = std::min(static_cast<std::size_t>(row.axis("queues")), whole.n);
  if (parts <= 1) return method(row, whole, device.queue());

  std::vector<side_part> others;
  for (std::size_t index = 1; index < parts; ++index) {
    tuned::dot_operands part = part_of(whole, index, parts);
    part.result = compute::buffer(device.context(), row.type->size);
    part.result_index = 0;
    others.push_back({device.queue(index), method(row, part, device.queue(index)),
                      kernel(row, add_part_cl, "add_part")
                          .arguments(part.result, whole.result, cl_ulong{whole.result_index})
                          .over({1})});
  }
  return [others, own = method(row, part_of(whole, 0, parts), device.queue()),
          queue = device.queue()]() mutable {
    // The other queues start only once this one has added up the parts of the call before.
    const compute::wait_list forked(queue.enqueue_marker());
    queue.flush();
    compute::wait_list finished;
    for (side_part& other : others) {
      other.queue.enqueue_barrier(forked);
      other.product.timed();
      finished.insert(other.queue.enqueue_marker());
      other.queue.flush();
    }
    own.timed();
    queue.enqueue_barrier(finished);
    for (const side_part& other : others) other.add_to_result();
  };
}

}  // namespace clgauge::ops
