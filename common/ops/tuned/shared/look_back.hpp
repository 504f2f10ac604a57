#pragma once

#include <memory>

#include "ops/tuned/shared/program.hpp"

namespace clgauge::tuned {

/// The host's side of look_back.cl: room for the statuses of `tiles` tiles, the counter that
/// numbers the tiles, and the numbering of the launches.
class look_back_state {
 public:
  /// In 64-bit words. Accesses to statuses that lie close together would wait for each other.
  static constexpr std::size_t status_spacing = 8;

  look_back_state(const row& row, std::size_t tiles);

  const compute::buffer statuses;
  const compute::buffer tickets;

  /// A call that gives `launch` a new number, as its argument `index`, and enqueues it.
  call numbered(kernel launch, std::size_t index) const;

 private:
  std::shared_ptr<cl_uint> launches_ = std::make_shared<cl_uint>(0);
};

}  // namespace clgauge::tuned
