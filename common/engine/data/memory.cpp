#include "clgauge/memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <boost/compute/container/vector.hpp>
#include <cstdlib>
#include <cstring>
#include <deque>

#include "clgauge/opencl_errors.hpp"
#include "clgauge/parallel.hpp"
#include "engine/data/unguarded_block.hpp"
#include "support/host_memory.hpp"

namespace clgauge {
namespace {

std::size_t with_guards(std::size_t element_bytes) {
  return element_bytes + 2 * block::guard_bytes;
}

void copy_in_parallel(std::byte* to, const std::byte* from, std::size_t bytes) {
  for_each_piece(bytes, [=](std::size_t first, std::size_t last) {
    std::memcpy(to + first, from + first, last - first);
  });
}

constexpr std::size_t least_recycled_bytes = 16 << 20;
constexpr double most_spare_bytes = 2UL << 30;

struct spare_memory {
  const void* kind;
  std::size_t bytes;
  std::shared_ptr<void> memory;
};

/// Oldest first. Never destroyed, since at exit the driver may be gone before its buffers.
std::deque<spare_memory>& spares() {
  static auto* const list = new std::deque<spare_memory>;
  return *list;
}

void free_spares_to_make_room(std::size_t bytes_wanted) {
  const double room = (available_host_bytes() - static_cast<double>(bytes_wanted)) / 8;
  double kept = 0;
  for (const spare_memory& each : spares()) kept += static_cast<double>(each.bytes);
  for (; !spares().empty() && kept > std::min(room, most_spare_bytes); spares().pop_front()) {
    kept -= static_cast<double>(spares().front().bytes);
  }
}

/// Host memory of `bytes` from an earlier problem, or else what `allocate` returns. Faulting fresh
/// pages in would take longer than all of a large row's checks. `kind` is any address that tells
/// one kind of memory from another. What is kept for reuse stays small beside the free memory.
std::shared_ptr<void> recycled(const void* kind, std::size_t bytes,
                               const std::function<std::shared_ptr<void>()>& allocate) {
  if (bytes < least_recycled_bytes) return allocate();
  const auto spare = std::ranges::find_if(
      spares(), [&](const spare_memory& each) { return each.kind == kind && each.bytes == bytes; });
  std::shared_ptr<void> memory;
  if (spare != spares().end()) {
    memory = spare->memory;
    spares().erase(spare);
  } else {
    free_spares_to_make_room(bytes);
    memory = allocate();
  }
  return {memory.get(), [=](void* /*address*/) {
            spares().push_back({kind, bytes, memory});
            free_spares_to_make_room(0);
          }};
}

using byte_vector = compute::vector<cl_uchar>;

std::shared_ptr<byte_vector> vector_on(device& device, std::size_t bytes) {
  const auto allocate = [&] { return std::make_shared<byte_vector>(bytes, device.context()); };
  if (!device.is_cpu()) return allocate();
  return std::static_pointer_cast<byte_vector>(recycled(device.context().get(), bytes, allocate));
}

/// NVIDIA's driver takes small buffers from a larger allocation, which it frees with the last of
/// them. A real program holds some small buffer, so a library's scratch memory is cheap there. This
/// makes it as cheap here.
struct resident_small_buffer {
  explicit resident_small_buffer(device& device) : buffer(device.context(), sizeof(cl_uint)) {
    // Drivers allocate at first use.
    const cl_uint zero = 0;
    device.queue().enqueue_write_buffer(buffer, 0, sizeof zero, &zero);
  }

  compute::buffer buffer;
};

class opencl_block : public block {
 public:
  opencl_block(device& device, std::size_t element_bytes)
      : queue_(device.queue()),
        whole_(vector_on(device, with_guards(element_bytes))),
        is_cpu_(device.is_cpu()) {
    if (!is_cpu_) device.shared<resident_small_buffer>();
    // Kernels and Boost.Compute get a buffer that starts at element 0. OpenCL has no empty ones.
    buffer = compute::buffer(whole_->get_buffer())
                 .create_subbuffer(CL_MEM_READ_WRITE, guard_bytes,
                                   std::max<std::size_t>(element_bytes, 1));
  }

  void write(std::size_t offset, std::span<const std::byte> bytes) override {
    const auto copy = [&](std::byte* to) { copy_in_parallel(to, bytes.data(), bytes.size()); };
    if (with_host_access(offset, bytes.size(), access::overwrite, copy)) return;
    queue_.enqueue_write_buffer(whole_->get_buffer(), offset, bytes.size(), bytes.data());
  }

  bool with_host_access(std::size_t offset, std::size_t size, access kind,
                        const std::function<void(std::byte*)>& use) override {
    constexpr std::size_t least_worth_a_second_command = 1 << 20;
    if (!is_cpu_ || size < least_worth_a_second_command) return false;
    const cl_map_flags flags = kind == access::read ? CL_MAP_READ : CL_MAP_WRITE_INVALIDATE_REGION;
    void* mapped = queue_.enqueue_map_buffer(whole_->get_buffer(), flags, offset, size);
    use(static_cast<std::byte*>(mapped));
    queue_.enqueue_unmap_buffer(whole_->get_buffer(), mapped);
    opencl_memory.wait(queue_);
    return true;
  }

  void read(std::size_t offset, std::span<std::byte> bytes) override {
    queue_.enqueue_read_buffer(whole_->get_buffer(), offset, bytes.size(), bytes.data());
  }

  void copy_from(block& source, std::size_t bytes) override {
    queue_.enqueue_copy_buffer(static_cast<opencl_block&>(source).whole_->get_buffer(),
                               whole_->get_buffer(), guard_bytes, guard_bytes, bytes);
    opencl_memory.wait(queue_);
  }

 private:
  compute::command_queue queue_;
  std::shared_ptr<byte_vector> whole_;
  bool is_cpu_;
};

class unguarded_buffer : public unguarded_block {
 public:
  unguarded_buffer(device& device, std::size_t bytes) : unguarded_block(device, bytes) {
    buffer = compute::buffer(device.context(), std::max<std::size_t>(bytes, 1));
  }

  void write_elements(std::size_t offset, std::span<const std::byte> bytes) override {
    queue_.enqueue_write_buffer(buffer, offset, bytes.size(), bytes.data());
  }

  void read_elements(std::size_t offset, std::span<std::byte> bytes) override {
    queue_.enqueue_read_buffer(buffer, offset, bytes.size(), bytes.data());
  }

  void copy_from(block& source, std::size_t bytes) override {
    queue_.enqueue_copy_buffer(source.buffer, buffer, 0, 0, bytes).wait();
  }
};

template <class Bytes>
class host_block : public block {
 public:
  template <class... Arguments>
  explicit host_block(Arguments&&... arguments) : whole_(std::forward<Arguments>(arguments)...) {
    elements = whole_.data() + guard_bytes;
  }

  void write(std::size_t offset, std::span<const std::byte> bytes) override {
    copy_in_parallel(whole_.data() + offset, bytes.data(), bytes.size());
  }

  void read(std::size_t offset, std::span<std::byte> bytes) override {
    copy_in_parallel(bytes.data(), whole_.data() + offset, bytes.size());
  }

  bool with_host_access(std::size_t offset, std::size_t /*size*/, access /*kind*/,
                        const std::function<void(std::byte*)>& use) override {
    use(whole_.data() + offset);
    return true;
  }

  // On this thread, so that the data are in the cache of the core that is timed.
  void copy_from(block& source, std::size_t bytes) override {
    std::memcpy(elements, source.elements, bytes);
  }

 private:
  Bytes whole_;
};

template <class Block>
std::unique_ptr<block> make_block(device& device, std::size_t bytes) {
  return std::make_unique<Block>(device, bytes);
}

void finish_queue(compute::command_queue& queue) { check_opencl(clFinish(queue.get())); }
void nothing_to_wait_for(compute::command_queue& /*queue*/) {}

}  // namespace

constinit const memory_space opencl_memory{true, make_block<opencl_block>, finish_queue};

constinit const memory_space unguarded_opencl_memory{true, make_block<unguarded_buffer>,
                                                     finish_queue};

constinit const memory_space pageable_memory{
    false,
    [](device&, std::size_t bytes) -> std::unique_ptr<block> {
      return std::make_unique<host_block<host_bytes>>(
          host_bytes::uninitialised(with_guards(bytes)));
    },
    nothing_to_wait_for};

constinit const memory_space pinned_memory{
    false,
    [](device& device, std::size_t bytes) -> std::unique_ptr<block> {
      return std::make_unique<host_block<pinned_bytes>>(device, with_guards(bytes));
    },
    nothing_to_wait_for};

pinned_bytes::pinned_bytes(device& device, std::size_t size)
    : pinned_bytes(device, compute::buffer(device.context(), size,
                                           CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR)) {}

pinned_bytes::pinned_bytes(device& device, compute::buffer host_buffer)
    : queue_(device.queue()),
      buffer_(std::move(host_buffer)),
      data_(static_cast<std::byte*>(
          queue_.enqueue_map_buffer(buffer_, CL_MAP_READ | CL_MAP_WRITE, 0, buffer_.size()))) {}

pinned_bytes::~pinned_bytes() {
  // The C calls, since a lost device must not make a destructor throw.
  clEnqueueUnmapMemObject(queue_.get(), buffer_.get(), data_, 0, nullptr, nullptr);
  clFinish(queue_.get());
}

host_bytes::host_bytes(std::size_t size) {
  constexpr std::size_t page = 4096;
  std::size_t room = size + page;
  void* start = std::calloc(room, 1);
  if (start == nullptr) throw std::bad_alloc();
  allocation_.reset(start, std::free);
  data_ = static_cast<std::byte*>(std::align(page, size, start, room));
}

host_bytes::host_bytes(const std::shared_ptr<void>& owner)
    : allocation_(owner), data_(static_cast<host_bytes*>(owner.get())->data()) {}

host_bytes host_bytes::uninitialised(std::size_t size) {
  return host_bytes(
      recycled(&pageable_memory, size, [&] { return std::make_shared<host_bytes>(size); }));
}

host_bytes host_bytes::on_huge_pages(std::size_t size) {
  static constexpr std::size_t two_huge_pages = 4 << 20;
  bool is_fresh = false;
  host_bytes bytes(recycled(&two_huge_pages, size, [&] {
    auto fresh = std::make_shared<host_bytes>(size);
    if (size >= two_huge_pages) madvise(fresh->data(), size, MADV_HUGEPAGE);
    is_fresh = true;
    return fresh;
  }));
  if (is_fresh) return bytes;
  for_each_piece(size, [&](std::size_t first, std::size_t last) {
    std::memset(bytes.data() + first, 0, last - first);
  });
  return bytes;
}

}  // namespace clgauge
