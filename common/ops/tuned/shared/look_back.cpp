#include "ops/tuned/shared/look_back.hpp"

namespace clgauge::tuned {

void define_teams(program& built, const tuning& chosen, std::size_t group, std::size_t team,
                  std::size_t look_back_lanes, const element_type& sum) {
  built.define("TEAM", team)
      .define("LOOK_BACK_LANES", look_back_lanes)
      .define("SUM", sum.opencl_name)
      .define("SUM_BITS", sum.size == 4 ? "uint" : "ulong")
      .add_local_memory((group / team + (chosen.has_ptx ? 1 : group)) * sum.size);
}

look_back_state::look_back_state(const row& row, std::size_t sums, std::size_t sum_bytes)
    : statuses(zeroed_buffer(row, 2 * sums * sum_bytes)),
      tickets(zeroed_buffer(row, sizeof(cl_uint))) {}

call look_back_state::numbered(kernel launch, std::size_t index) const {
  return [launch = std::move(launch), index, launches = launches_]() mutable {
    // A tag has 31 bits for it. Each launch rewrites every status, so wrapping around is harmless.
    *launches = (*launches + 1) % (1U << 31);
    launch.set(index, *launches);
    launch();
  };
}

}  // namespace clgauge::tuned
