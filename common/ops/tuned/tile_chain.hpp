#pragma once

#include <memory>

#include "ops/tuned/program.hpp"

namespace clgauge::tuned {

/// Adds teams.cl and look_back.cl's macros, for sums of the OpenCL type `sum`.
void define_teams(program& built, std::size_t team, std::size_t look_lanes, const std::string& sum,
                  std::size_t sum_bytes);

/// The memory through which tiles hand on `sums` sums, and the numbering of the launches that use
/// it.
class tile_chain {
 public:
  tile_chain(const row& row, std::size_t sums, std::size_t sum_bytes);

  const compute::buffer statuses;
  const compute::buffer tickets;

  /// A call that gives `launch` a new number, as its argument `index`, and enqueues it.
  call numbered(kernel launch, std::size_t index) const;

 private:
  std::shared_ptr<cl_uint> launches_ = std::make_shared<cl_uint>(0);
};

}  // namespace clgauge::tuned
