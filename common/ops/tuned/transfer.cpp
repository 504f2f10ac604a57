#include <array>
#include <atomic>
#include <cstring>

#include "clgauge/opencl_errors.hpp"
#include "ops/tuned/program.hpp"
#include "ops/tuned/stream.hpp"
#include "ops/tuned/tuned.hpp"

namespace clgauge::tuned {
namespace {

/// Pageable memory at `host`, and where its bytes go to or come from.
struct transfer {
  compute::command_queue queue;
  compute::buffer buffer;
  std::byte* host;
  std::size_t bytes;
  bool is_upload;

  /// Moves part of the buffer from or to `memory`. Without `done` it waits, which is
  /// the faster way through NVIDIA's driver for pageable memory.
  void enqueue(std::size_t offset, std::size_t count, std::byte* memory, cl_event* done) const {
    if (count == 0) return;
    const cl_bool waits = done == nullptr ? CL_TRUE : CL_FALSE;
    check_opencl(is_upload ? clEnqueueWriteBuffer(queue.get(), buffer.get(), waits, offset, count,
                                                  memory, 0, nullptr, done)
                           : clEnqueueReadBuffer(queue.get(), buffer.get(), waits, offset, count,
                                                 memory, 0, nullptr, done));
  }
};

/// A CPU device reaches the host's memory itself, so all of its cores can copy.
call through_kernel(const row& row, const transfer& job) {
  return [job, copy = copy_kernel(row, job.buffer, job.buffer),
          context = row.device->context()]() mutable {
    const compute::buffer wrapped(context, job.bytes, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR,
                                  job.host);
    copy.set(job.is_upload ? 0 : 1, wrapped);
    copy();
    if (job.is_upload) return;
    // OpenCL may keep a copy of the host's memory until this read, which otherwise moves nothing.
    transfer{job.queue, wrapped, job.host, job.bytes, false}.enqueue(0, job.bytes, job.host,
                                                                     nullptr);
  };
}

/// The driver stages pageable memory through one thread, which is far slower than the link. Here
/// each of several threads fills one pinned slot while the link works on its other one.
class pinned_ring {
 public:
  pinned_ring(const row& row, const tuning& chosen, transfer job)
      : job_(std::move(job)),
        threads_(std::min({chosen.transfer_threads, host_threads(), useful_threads(job_)})),
        chunk_(std::min(chosen.transfer_chunk,
                        std::max(least_chunk, std::bit_floor(job_.bytes / threads_ / 4)))),
        slots_(std::make_shared<pinned_bytes>(*row.device, 2 * threads_ * chunk_)) {}

  void operator()() const {
    std::atomic<std::size_t> next_offset = 0;
    run_in_parallel(threads_, [&](std::size_t thread) { pump(thread, next_offset); });
  }

 private:
  /// Smaller ones cost more in commands than they gain.
  static constexpr std::size_t least_chunk = 512 << 10;

  /// Reading pageable memory is the faster direction, so a short upload gains less from a thread
  /// than it takes to wake one.
  static std::size_t useful_threads(const transfer& job) {
    const std::size_t chunks = divide_up(job.bytes, least_chunk);
    return job.is_upload ? std::min(chunks, std::max<std::size_t>(4, chunks / 16)) : chunks;
  }

  struct in_flight {
    compute::event done;
    std::size_t offset = 0;
    std::size_t count = 0;
  };

  void pump(std::size_t thread, std::atomic<std::size_t>& next_offset) const {
    std::array<in_flight, 2> slots;
    for (std::size_t turn = 0; slots[0].count + slots[1].count > 0 || turn == 0; ++turn) {
      in_flight& slot = slots[turn % 2];
      std::byte* staged = slots_->data() + (2 * thread + turn % 2) * chunk_;
      if (slot.count > 0) {
        check_opencl(clWaitForEvents(1, &slot.done.get()));
        if (!job_.is_upload) std::memcpy(job_.host + slot.offset, staged, slot.count);
      }
      const std::size_t offset = std::min(next_offset.fetch_add(chunk_), job_.bytes);
      slot = {{}, offset, std::min(chunk_, job_.bytes - offset)};
      if (slot.count == 0) continue;
      if (job_.is_upload) std::memcpy(staged, job_.host + offset, slot.count);
      job_.enqueue(offset, slot.count, staged, &slot.done.get());
      check_opencl(clFlush(job_.queue.get()));
    }
  }

  transfer job_;
  std::size_t threads_;
  std::size_t chunk_;
  std::shared_ptr<pinned_bytes> slots_;
};

call fastest_way(const row& row, const compute::buffer& buffer, void* host, bool is_upload) {
  const transfer job{row.device->queue(), buffer, static_cast<std::byte*>(host),
                     row.n * row.type->size, is_upload};
  const tuning chosen = tuning::of(row);
  if (job.bytes >= (is_upload ? chosen.own_upload_from : chosen.own_download_from)) {
    if (chosen.strategy != strategy::cpu) return pinned_ring(row, chosen, job);
    if (reinterpret_cast<std::uintptr_t>(host) % chosen.vector_bytes == 0) {
      return through_kernel(row, job);
    }
  }
  return [job] { job.enqueue(0, job.bytes, job.host, nullptr); };
}

}  // namespace

implementation_options transfer_options() {
  return with_tuning({.works_on_host = true}, [](const tuning& chosen) {
    return std::vector{chosen.own_upload_from, chosen.own_download_from};
  });
}

call copy_to_device(const row& row, const void* x, const compute::buffer& y) {
  return fastest_way(row, y, const_cast<void*>(x), true);
}

call copy_to_host(const row& row, const compute::buffer& x, void* y) {
  return fastest_way(row, x, y, false);
}

}  // namespace clgauge::tuned
