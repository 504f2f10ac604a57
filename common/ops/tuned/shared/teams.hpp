#pragma once

#include "ops/tuned/shared/program.hpp"

namespace clgauge::tuned {

/// Adds the macros and local memory of teams.cl, for sums of the type `sum`.
inline void define_teams(program& built, const tuning& chosen, std::size_t group, std::size_t team,
                         const element_type& sum) {
  built.define("TEAM", team)
      .define("SUM", sum.opencl_name)
      .define("SUM_BITS", sum.size == 4 ? "uint" : "ulong")
      .add_local_memory((group / team + (chosen.has_ptx ? 1 : group)) * sum.size);
}

}  // namespace clgauge::tuned
