#include <fmt/format.h>

#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <thread>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "clgauge/opencl_errors.hpp"
#include "ops/tuned/shared/program.hpp"
#include "ops/tuned/transfer/transfer.hpp"

namespace clgauge::tuned {
namespace {

constexpr std::size_t ring_slots = 8;

/// Each command leaves the bus idle for some microseconds, so a command moves a large chunk. The
/// threads copy a chunk in smaller pieces, so that all of them have work from start to finish.
constexpr std::size_t piece_bytes = 256 << 10;

/// The bus reads lines that are still in a core's cache at half its speed. `to` must be aligned.
void copy_past_cache(std::byte* to, const std::byte* from, std::size_t bytes) {
  std::size_t done = 0;
#ifdef __SSE2__
  for (; done + sizeof(__m128i) <= bytes; done += sizeof(__m128i)) {
    _mm_stream_si128(reinterpret_cast<__m128i*>(to + done),
                     _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + done)));
  }
  _mm_sfence();
#endif
  std::memcpy(to + done, from + done, bytes - done);
}

/// One transfer in progress. Chunk c passes through slot c % ring_slots.
class ring_run {
 public:
  ring_run(const transfer& job, std::byte* ring, std::size_t chunk_bytes)
      : job_(job), ring_(ring), chunk_bytes_(chunk_bytes) {
    for (std::size_t chunk = 0; chunk < ring_slots; ++chunk) {
      if (!job_.is_upload) send(chunk);
      slots_[chunk].queued_for = chunk;
    }
  }

  /// Each thread calls this.
  void copy_pieces() try {
    for (std::size_t offset = 0; (offset = next_offset_.fetch_add(piece_bytes)) < job_.bytes;) {
      if (!copy_piece(offset)) return;
    }
  } catch (...) {
    has_failed_ = true;
    throw;
  }

 private:
  struct slot {
    std::atomic<std::size_t> queued_for = SIZE_MAX;  ///< This chunk's turn comes after `moved`.
    std::atomic<std::size_t> ready_for = SIZE_MAX;
    std::atomic<std::size_t> copied = 0;
    compute::event moved;
  };

  std::size_t bytes_of(std::size_t chunk) const {
    return std::min(chunk_bytes_, job_.bytes - std::min(chunk * chunk_bytes_, job_.bytes));
  }

  std::byte* memory_of(std::size_t chunk) const {
    return ring_ + chunk % ring_slots * chunk_bytes_;
  }

  void send(std::size_t chunk) {
    job_.enqueue(chunk * chunk_bytes_, bytes_of(chunk), memory_of(chunk),
                 &slots_[chunk % ring_slots].moved.get());
    check_opencl(clFlush(job_.queue.get()));
  }

  /// Spins, since waking a thread takes longer than copying a piece. False if a thread has failed.
  bool wait_for(const std::atomic<std::size_t>& turn, std::size_t chunk) const {
    while (turn != chunk && !has_failed_) std::this_thread::yield();
    return !has_failed_;
  }

  bool copy_piece(std::size_t offset) {
    const std::size_t chunk = offset / chunk_bytes_;
    const std::size_t within = offset % chunk_bytes_;
    slot& own = slots_[chunk % ring_slots];
    if (within == 0) {
      if (!wait_for(own.queued_for, chunk)) return false;
      if (own.moved.get() != nullptr) check_opencl(clWaitForEvents(1, &own.moved.get()));
      own.moved = {};
      own.ready_for = chunk;
    }
    if (!wait_for(own.ready_for, chunk)) return false;

    const std::size_t count = std::min(piece_bytes, job_.bytes - offset);
    std::byte* staged = memory_of(chunk) + within;
    if (job_.is_upload) {
      copy_past_cache(staged, job_.host + offset, count);
    } else {
      std::memcpy(job_.host + offset, staged, count);
    }
    if (own.copied.fetch_add(count) + count == bytes_of(chunk)) {
      own.copied = 0;
      send(job_.is_upload ? chunk : chunk + ring_slots);
      own.queued_for = chunk + ring_slots;
    }
    return true;
  }

  const transfer& job_;
  std::byte* ring_;
  std::size_t chunk_bytes_;
  std::array<slot, ring_slots> slots_;
  std::atomic<std::size_t> next_offset_ = 0;
  std::atomic<bool> has_failed_ = false;
};

}  // namespace

call through_pinned_ring(const row& row, const tuning& chosen, const transfer& job) {
  // Nothing overlaps with the first and the last chunk, so a short transfer gets smaller ones.
  const std::size_t chunk_bytes =
      chosen.overridden.contains("transfer_chunk")
          ? chosen.transfer_chunk
          : std::bit_floor(std::clamp(job.bytes / 16, least_transfer_chunk, chosen.transfer_chunk));
  if (ring_slots * chunk_bytes > row.device->info().max_memory_alloc_size()) {
    throw does_not_fit(fmt::format(
        "{} slots of transfer_chunk are past the device's allocation limit", ring_slots));
  }
  const std::size_t threads =
      std::min({chosen.transfer_threads, host_threads(), divide_up(job.bytes, 4 * piece_bytes)});
  return [=, ring = std::make_shared<pinned_bytes>(*row.device, ring_slots * chunk_bytes)] {
    ring_run run(job, ring->data(), chunk_bytes);
    run_in_parallel(threads, [&](std::size_t /*thread*/) { run.copy_pieces(); });
    // The next call must not refill slots that the bus is still reading.
    check_opencl(clFinish(job.queue.get()));
  };
}

}  // namespace clgauge::tuned
