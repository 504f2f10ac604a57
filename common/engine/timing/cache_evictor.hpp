#pragma once

#include <functional>

#include "clgauge/row.hpp"

namespace clgauge {

/// The largest cache that a device may have, which reports one of `reported_bytes`.
double largest_possible_cache(double reported_bytes, bool is_cpu);

/// What eviction needs of the host's memory, and as much of a device's own.
std::size_t eviction_bytes(const device& device);

/// A step that pushes `row`'s data out of the caches in front of its memory, and waits for that.
std::function<void()> cache_evictor(const row& row);

}  // namespace clgauge
