#include <atomic>
#include <chrono>
#include <cstring>
#include <thread>

#include "download.cl.hpp"
#include "ops/tuned/shared/host_visible.hpp"
#include "ops/tuned/shared/program.hpp"
#include "ops/tuned/transfer/transfer.hpp"

namespace clgauge::tuned {
namespace {

constexpr std::size_t download_piece = 128 << 10;
constexpr std::size_t pieces_for_thread = 6;  ///< Fewer are not worth waking one for.

/// Enough work-items to fill the bus, and few enough pieces under way that the first arrive early.
constexpr std::size_t download_groups = 8;
constexpr std::size_t download_group = 512;

/// Spins, since waking a thread takes longer than copying a piece.
void wait_for_arrival(const transfer& job, cl_ulong& arrival, cl_ulong launch) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(10);
  while (std::atomic_ref(arrival).load() != launch) {
    // The kernel may have failed. If it is only slow, all pieces are there after this.
    if (std::chrono::steady_clock::now() > deadline) return check_opencl(clFinish(job.queue.get()));
    std::this_thread::yield();
  }
}

}  // namespace

std::optional<call> through_download_kernel(const row& row, const tuning& chosen,
                                            const transfer& job) {
  const std::size_t pieces = divide_up(job.bytes, download_piece);
  const auto staged = host_visible::allocate(*row.device, pieces * download_piece);
  const auto arrivals = host_visible::allocate(*row.device, pieces * sizeof(cl_ulong));
  if (!staged || !arrivals) return std::nullopt;
  std::memset(arrivals->data(), 0, pieces * sizeof(cl_ulong));

  const clgauge::row words = as_words(row, job.bytes / sizeof(cl_uint));
  constexpr std::size_t launch_argument = 4;
  kernel download = program(words, chosen, {download_cl}, download_group, chosen.vector_bytes)
                        .define("PIECE", download_piece / chosen.vector_bytes)
                        .launch("download", download_groups)
                        .arguments(job.buffer, staged->buffer(), cl_ulong{words.n},
                                   arrivals->buffer(), cl_ulong{0});
  const std::size_t threads =
      std::min({chosen.transfer_threads, host_threads(), divide_up(pieces, pieces_for_thread)});
  return [=, launch = cl_ulong{0}]() mutable {
    download.set(launch_argument, ++launch);
    download();
    check_opencl(clFlush(job.queue.get()));
    std::atomic<std::size_t> next_piece = 0;
    run_in_parallel(threads, [&](std::size_t /*thread*/) {
      for (std::size_t piece = 0; (piece = next_piece++) < pieces;) {
        wait_for_arrival(job, reinterpret_cast<cl_ulong*>(arrivals->data())[piece], launch);
        const std::size_t offset = piece * download_piece;
        std::memcpy(job.host + offset, staged->data() + offset,
                    std::min(download_piece, job.bytes - offset));
      }
    });
  };
}

}  // namespace clgauge::tuned
