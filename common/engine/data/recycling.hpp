#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace clgauge {

/// Host memory of `bytes` from an earlier problem, or else what `allocate` returns. Faulting fresh
/// pages in would take longer than all of a large row's checks. `kind` is any address that tells
/// one kind of memory from another. What is kept for reuse stays small beside the free memory.
std::shared_ptr<void> recycled(const void* kind, std::size_t bytes,
                               const std::function<std::shared_ptr<void>()>& allocate);

}  // namespace clgauge
