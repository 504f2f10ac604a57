#pragma once

#include "ops/tuned/shared/program.hpp"

namespace clgauge::tuned {

inline constexpr std::size_t radix = 256;

/// sort_keys.cl and `sources`, for the row's keys.
program sort_program(const row& row, const tuning& chosen, std::vector<kernel_source> sources);

/// The sort of the `gpu` and `gpu_single_pass` strategies. Throws `does_not_fit`.
call sort_in_levels(const row& row, const tuning& chosen, const compute::buffer& keys);

}  // namespace clgauge::tuned
