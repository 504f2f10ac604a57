#include "ops/tuned/transfer/transfer.hpp"

#include "clgauge/opencl_errors.hpp"
#include "ops/tuned/shared/overrides.hpp"
#include "ops/tuned/stream/stream.hpp"
#include "ops/tuned/tuned.hpp"

namespace clgauge::tuned {
namespace {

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

/// The kernel needs pinned memory for the whole download, and past this size the ring is as fast.
constexpr std::size_t most_for_download_kernel = 32 << 20;

bool suits_download_kernel(const tuning& chosen, const transfer& job) {
  return !job.is_upload && job.bytes <= most_for_download_kernel &&
         chosen.strategy == strategy::gpu_single_pass;
}

call build_transfer(const row& row, const compute::buffer& buffer, void* host, bool is_upload) {
  const transfer job{row.device->queue(), buffer, static_cast<std::byte*>(host),
                     row.n * row.type->size, is_upload};
  const tuning chosen = tuning::of(row);
  const std::string threshold = is_upload ? "own_upload_from" : "own_download_from";
  if (job.bytes >= (is_upload ? chosen.own_upload_from : chosen.own_download_from)) {
    if (suits_download_kernel(chosen, job)) {
      if (auto download = through_download_kernel(row, chosen, job)) {
        expect_overrides_apply(chosen, {threshold, "transfer_threads"});
        return *std::move(download);
      }
    }
    if (chosen.strategy != strategy::cpu) {
      expect_overrides_apply(chosen, {threshold, "transfer_threads", "transfer_chunk"});
      return through_pinned_ring(row, chosen, job);
    }
    if (reinterpret_cast<std::uintptr_t>(host) % chosen.vector_bytes == 0) {
      expect_overrides_apply(chosen, {threshold, "stream", "bypass_cache_from"});
      return through_kernel(row, job);
    }
  }
  expect_overrides_apply(chosen, {threshold});
  return [job] { job.enqueue(0, job.bytes, job.host, nullptr); };
}

}  // namespace

void transfer::enqueue(std::size_t offset, std::size_t count, std::byte* memory,
                       cl_event* done) const {
  if (count == 0) return;
  const cl_bool waits = done == nullptr ? CL_TRUE : CL_FALSE;
  check_opencl(is_upload ? clEnqueueWriteBuffer(queue.get(), buffer.get(), waits, offset, count,
                                                memory, 0, nullptr, done)
                         : clEnqueueReadBuffer(queue.get(), buffer.get(), waits, offset, count,
                                               memory, 0, nullptr, done));
}

implementation_options transfer_options() {
  return with_tuning({.works_on_host = true}, [](const tuning& chosen) {
    return std::vector{chosen.own_upload_from, chosen.own_download_from,
                       chosen.strategy == strategy::gpu_single_pass ? most_for_download_kernel : 0};
  });
}

call copy_to_device(const row& row, const void* x, const compute::buffer& y) {
  return build_transfer(row, y, const_cast<void*>(x), true);
}

call copy_to_host(const row& row, const compute::buffer& x, void* y) {
  return build_transfer(row, x, y, false);
}

}  // namespace clgauge::tuned
