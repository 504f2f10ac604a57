#pragma once

#include <boost/compute/buffer.hpp>
#include <boost/compute/image/image_object.hpp>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "clgauge/device.hpp"

namespace clgauge {

/// What guard zones hold. No one kind shows every stray access: `fmax` ignores NaN, and a product
/// leaves it as it was. So the checked calls of a row see the first three in turn.
enum class guard_values {
  nan,
  high,
  low,
  for_reference,  ///< None of the others, or a kernel and its reference could read alike and agree.
};

/// The memory of one argument while it is timed: a guard zone, the elements, and another guard
/// zone. Offsets count from the start of the first guard zone. Every member waits for its work.
class block {
 public:
  static constexpr std::size_t guard_bytes = 4096;

  virtual ~block() = default;
  virtual void write(std::size_t offset, std::span<const std::byte> bytes) = 0;
  virtual void read(std::size_t offset, std::span<std::byte> bytes) = 0;

  /// Copies the first `bytes` of the elements of `source`, a block of the same memory space.
  virtual void copy_from(block& source, std::size_t bytes) = 0;

  enum class access { read, overwrite };

  /// Lets `use` work on `size` bytes where they lie, which saves a copy. Returns false, without
  /// calling it, if the host cannot reach them cheaply.
  virtual bool with_host_access(std::size_t /*offset*/, std::size_t /*size*/, access /*kind*/,
                                const std::function<void(std::byte*)>& /*use*/) {
    return false;
  }

  std::byte* elements = nullptr;  ///< Null in OpenCL memory.
  compute::buffer buffer;         ///< The elements alone; null outside OpenCL memory.
  compute::image_object image;    ///< In place of `buffer`, if the elements are pixels.
  std::byte* svm = nullptr;       ///< Likewise: their address in shared virtual memory.
  const std::size_t serial = ++made;

  /// What was last written to the two guard zones.
  std::vector<std::byte> guard_before;
  std::vector<std::byte> guard_after;

  /// The argument whose data it holds. Two problems may share a block, and take turns.
  const void* filled_by = nullptr;

 private:
  static inline std::size_t made = 0;
};

/// Where an implementation wants its arguments. A peer with a runtime of its own brings one.
struct memory_space {
  bool is_on_device;
  std::unique_ptr<block> (*allocate)(device& device, std::size_t element_bytes);

  /// Returns once the work that a call has queued is done.
  void (*wait)(compute::command_queue& queue);
};

extern const memory_space opencl_memory;
extern const memory_space pageable_memory;
extern const memory_space pinned_memory;

/// OpenCL buffers that end with their elements, for a device that checks bounds by itself.
extern const memory_space unguarded_opencl_memory;

/// The memory spaces that stand for the device and the host in one implementation.
struct placement {
  const memory_space* device_side = &opencl_memory;
  const memory_space* host_side = &pageable_memory;
};

/// Page-locked host memory, which a GPU reaches without staging.
class pinned_bytes {
 public:
  pinned_bytes(device& device, std::size_t size);

  /// Keeps `host_buffer` mapped.
  pinned_bytes(device& device, compute::buffer host_buffer);
  ~pinned_bytes();
  pinned_bytes(const pinned_bytes&) = delete;
  pinned_bytes& operator=(const pinned_bytes&) = delete;

  std::byte* data() const { return data_; }

 private:
  compute::command_queue queue_;
  compute::buffer buffer_;
  std::byte* data_;
};

/// Zeroed pageable memory that starts on a page and is not touched until it is used.
class host_bytes {
 public:
  host_bytes() = default;
  explicit host_bytes(std::size_t size);

  /// Not zeroed: it may be the memory of an earlier problem.
  static host_bytes uninitialised(std::size_t size);

  /// For the harness's own copies: fewer page faults, but not what a user's vector gets.
  static host_bytes on_huge_pages(std::size_t size);

  std::byte* data() const { return data_; }

 private:
  /// `owner` points to another host_bytes.
  explicit host_bytes(const std::shared_ptr<void>& owner);

  std::shared_ptr<void> allocation_;
  std::byte* data_ = nullptr;
};

}  // namespace clgauge
