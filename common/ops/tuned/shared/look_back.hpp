#pragma once

#include <memory>

#include "ops/tuned/shared/program.hpp"

namespace clgauge::tuned {

/// Adds the macros and local memory of teams.cl and look_back.cl, for sums of the type `sum`.
void define_teams(program& built, const tuning& chosen, std::size_t group, std::size_t team,
                  std::size_t look_back_lanes, const element_type& sum);

/// The host's side of look_back.cl: room for the statuses of `sums` sums, the counter that numbers
/// the tiles, and the numbering of the launches.
class look_back_state {
 public:
  look_back_state(const row& row, std::size_t sums, std::size_t sum_bytes);

  const compute::buffer statuses;
  const compute::buffer tickets;

  /// A call that gives `launch` a new number, as its argument `index`, and enqueues it.
  call numbered(kernel launch, std::size_t index) const;

 private:
  std::shared_ptr<cl_uint> launches_ = std::make_shared<cl_uint>(0);
};

}  // namespace clgauge::tuned
