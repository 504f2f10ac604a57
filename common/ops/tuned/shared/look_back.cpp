#include "ops/tuned/shared/look_back.hpp"

namespace clgauge::tuned {

look_back_state::look_back_state(const row& row, std::size_t tiles)
    : statuses(zeroed_buffer(row, tiles * status_spacing * sizeof(cl_ulong))),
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
