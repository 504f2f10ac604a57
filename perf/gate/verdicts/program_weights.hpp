#pragma once

// Rows that are kernels of one recorded program matter by their share of its kernel time.

#include "gate/verdicts/judge.hpp"

namespace clgauge::gate {

/// Gives such rows their share, and `result` the change of the whole. That takes one row for each
/// kernel, and one program.
void weigh_by_program(const both_sides& sides, judgement& result);

/// Whether a row with this share cannot matter to its program, even at the worst that it may be.
bool is_negligible(double share, const estimate& change, double threshold);

}  // namespace clgauge::gate
