#pragma once

#include <functional>

#include "ops/tuned/tuned.hpp"

namespace clgauge::ops {

using dot_method =
    std::function<call(const row&, const tuned::dot_operands&, compute::command_queue&)>;

/// Gives each of the row's `queues` an equal part of the product, which `method` works out there.
/// Events join the parts, and the first queue adds them up.
call split_across_queues(const row& row, const tuned::dot_operands& whole,
                         const dot_method& method);

}  // namespace clgauge::ops
