#pragma once

#include <cstddef>
#include <functional>

namespace clgauge {

/// The processors that this process may run on.
std::size_t host_threads();

/// Runs `job(0)` to `job(jobs - 1)` on the host's threads, and rethrows one of their exceptions.
/// Idle threads sleep, so they take nothing from a CPU device. Jobs must not call this again.
void run_in_parallel(std::size_t jobs, const std::function<void(std::size_t)>& job);

/// Covers [0, count) with calls of `piece(first, last)`, in parallel where that is worth it.
void for_each_piece(std::size_t count, const std::function<void(std::size_t, std::size_t)>& piece);

}  // namespace clgauge
