// Implementations with the right result, whose time is easy to get wrong.

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <boost/compute/platform.hpp>

#include "clgauge/clgauge.hpp"
#include "clgauge/opencl_errors.hpp"
#include "planted.cl.hpp"

namespace clgauge::times {

constexpr placement host{&pageable_memory, &pageable_memory};

template <class T>
struct same {
  input<T> x;
  output<T> y;

  void reference() { std::ranges::copy(x.host, y.expected.begin()); }
  std::size_t size_in_bytes() const { return x.size() * sizeof(T); }
  kernel by(const row& row, const char* name) const {
    return kernel(row, planted_cl, name).arguments(x, y).over({row.n});
  }
};
CLGAUGE_OPERATION(same, float).patterns({"NaNs"});

/// The loader's own function, as a program gets it that loads OpenCL at run time.
template <class Function>
Function* from_loader(const char* name) {
  return reinterpret_cast<Function*>(dlsym(dlopen("libOpenCL.so.1", RTLD_LAZY), name));
}

/// A command that takes 5 ms and does nothing.
void enqueue_nap(cl_command_queue queue,
                 decltype(&clEnqueueNativeKernel) enqueue = clEnqueueNativeKernel) {
  check_opencl(enqueue(
      queue, [](void*) { usleep(5000); }, nullptr, 0, 0, nullptr, nullptr, 0, nullptr, nullptr));
}

/// Copies on the row's queue, after `extra`.
call copy_after(const kernel& copy, const std::function<void()>& extra) {
  return [=] {
    extra();
    copy();
  };
}

CLGAUGE_IMPLEMENTATION(same, second_queue) {
  return copy_after(op.by(row, "copy"), [other = row.device->queue(1)] { enqueue_nap(other); });
}
CLGAUGE_IMPLEMENTATION(same, own_queue) {
  const compute::command_queue own(row.device->context(), row.device->info());
  return copy_after(op.by(row, "copy"), [own] { enqueue_nap(own); });
}
CLGAUGE_IMPLEMENTATION(same, ends_in_marker) {
  return copy_after(op.by(row, "copy"), [&other = row.device->queue(1)] {
    enqueue_nap(other);
    other.enqueue_marker();
  });
}
CLGAUGE_IMPLEMENTATION(same, works_after_marker) {
  return copy_after(op.by(row, "copy"), [&other = row.device->queue(1)] {
    other.enqueue_marker().wait();
    enqueue_nap(other);
  });
}
CLGAUGE_IMPLEMENTATION(same, passing_queue) {
  return copy_after(op.by(row, "copy"), [&device = *row.device] {
    enqueue_nap(compute::command_queue(device.context(), device.info()));
  });
}
CLGAUGE_IMPLEMENTATION(same, queue_of_host_row, .memory = host) {
  return [&] {
    enqueue_nap(queue);
    std::ranges::copy(op.x.span(), op.y.data());
  };
}
CLGAUGE_IMPLEMENTATION(same, native_kernel) {
  return copy_after(op.by(row, "copy"), [&] { enqueue_nap(queue); });
}
CLGAUGE_IMPLEMENTATION(same, loaded_late) {
  const auto enqueue = from_loader<decltype(clEnqueueNativeKernel)>("clEnqueueNativeKernel");
  return copy_after(op.by(row, "copy"), [&, enqueue] { enqueue_nap(queue, enqueue); });
}
CLGAUGE_IMPLEMENTATION(same, svm) {
  static constexpr std::size_t bytes = 64 << 20;  // No memory takes these in under 100 us.
  using allocate = void*(cl_context, cl_mem_flags, size_t, cl_uint);
  using fill = cl_int(cl_command_queue, void*, const void*, size_t, size_t, cl_uint,
                      const cl_event*, cl_event*);
  static void* const memory =
      from_loader<allocate>("clSVMAlloc")(row.device->context(), CL_MEM_READ_WRITE, bytes, 0);
  return copy_after(op.by(row, "copy"), [&, enqueue = from_loader<fill>("clEnqueueSVMMemFill")] {
    check_opencl(enqueue(queue, memory, &bytes, sizeof bytes, bytes, 0, nullptr, nullptr));
  });
}
CLGAUGE_IMPLEMENTATION(same, command_buffer) {
  if (clGetExtensionFunctionAddressForPlatform(row.device->info().platform().id(),
                                               "clEnqueueCommandBufferKHR") == nullptr) {
    throw std::runtime_error("the driver has no command buffers");
  }
  return op.by(row, "copy");
}
CLGAUGE_IMPLEMENTATION(same, maps_only, .prepares_from_inputs = true) {
  return [&] {
    void* to = queue.enqueue_map_buffer(op.y.buffer(), CL_MAP_WRITE, 0, op.size_in_bytes());
    std::ranges::copy(op.x.host, static_cast<T*>(to));
    queue.enqueue_unmap_buffer(op.y.buffer(), to);
  };
}
CLGAUGE_IMPLEMENTATION(same, reads_past) { return op.by(row, "reads_past"); }

CLGAUGE_IMPLEMENTATION(same, skips_if_right, .memory = host) {
  return [x = op.x.span(), y = op.y.span()] {
    if (x.empty() || y[0] == x[0]) return;
    usleep(1000);
    std::ranges::copy(x, y.begin());
  };
}
CLGAUGE_IMPLEMENTATION(same, works_before, .one_at_a_time = true) {
  call idle([&] { queue.enqueue_marker(); });
  idle.before = op.by(row, "copy");
  return idle;
}
CLGAUGE_IMPLEMENTATION(same, enqueues_only_before, .one_at_a_time = true) {
  call idle([] {});
  idle.before = [&] { queue.enqueue_marker(); };
  idle.collect = op.by(row, "copy");
  return idle;
}
CLGAUGE_IMPLEMENTATION(same, works_in_collect) {
  call idle([] {});
  idle.collect = op.by(row, "copy");
  return idle;
}

int waits = 0;
const memory_space counts_waits{false, pageable_memory.allocate,
                                [](compute::command_queue&) { ++waits; }};

CLGAUGE_IMPLEMENTATION(same, counts_batches, .axes = {text_axis("counter", {"calls_per_wait"})},
                       .memory = placement{&counts_waits, &counts_waits}) {
  const auto calls = std::make_shared<double>(0);
  waits = 0;
  call copy([&, calls] {
    std::ranges::copy(op.x.span(), op.y.data());
    ++*calls;
  });
  copy.counters = [calls, name = row.axis_text("counter")] {
    return std::map<std::string, double>{{name, *calls / waits}, {"calls", *calls}};
  };
  return copy;
}

CLGAUGE_IMPLEMENTATION(same, swept, .axes = {integer_axis("group", {1})}) {
  return op.by(row, "copy").over({row.n}, {row.axis("group")});
}
CLGAUGE_IMPLEMENTATION(same, too_wide) { return op.by(row, "copy").over({row.n}, {1 << 20}); }

template <class T>
struct first_value {
  input<T> x;
  result<T> value;

  void reference() { value.expected = x.host[0]; }
  T read(compute::command_queue& queue) const { return x.begin().read(queue); }
};
CLGAUGE_OPERATION(first_value, float).sizes({1000});

CLGAUGE_IMPLEMENTATION(first_value, reads) {
  return [&] { op.value.value = op.read(queue); };
}
CLGAUGE_IMPLEMENTATION(first_value, starts_from_seven, .one_at_a_time = true) {
  call read([&] { op.value.value = op.read(queue); });
  read.before = [&] { op.value.value = 7; };
  return read;
}
CLGAUGE_IMPLEMENTATION(first_value, prepared) {
  return [&op, answer = op.read(queue)] { op.value.value = answer; };
}
CLGAUGE_IMPLEMENTATION(first_value, remembers) {
  return [&, answer = std::optional<T>()]() mutable {
    if (!answer) answer = op.read(queue);
    op.value.value = *answer;
  };
}

}  // namespace clgauge::times
