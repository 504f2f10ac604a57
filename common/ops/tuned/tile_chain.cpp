#include "ops/tuned/tile_chain.hpp"

namespace clgauge::tuned {

void define_teams(program& built, std::size_t team, std::size_t look_lanes, const std::string& sum,
                  std::size_t sum_bytes) {
  built.define("TEAM", team)
      .define("LOOK_LANES", look_lanes)
      .define("SUM", sum)
      .define("SUM_BITS", sum_bytes == 4 ? "uint" : "ulong");
}

tile_chain::tile_chain(const row& row, std::size_t sums, std::size_t sum_bytes)
    : statuses(zeroed_buffer(row, 2 * sums * sum_bytes)),
      tickets(zeroed_buffer(row, sizeof(cl_uint))) {}

call tile_chain::numbered(kernel launch, std::size_t index) const {
  return [launch = std::move(launch), index, launches = launches_]() mutable {
    // A tag has 31 bits for it. Each launch rewrites every status, so wrapping around is harmless.
    *launches = (*launches + 1) % (1U << 31);
    launch.set(index, *launches);
    launch();
  };
}

}  // namespace clgauge::tuned
