#pragma once

#include <string>

#include "clgauge/detail/problem.hpp"

namespace clgauge {

/// What a device and its host have room for, in bytes.
struct capacity {
  double allocation = 0;
  double device_memory = 0;
  double host_memory = 0;
  bool shares_host_memory = false;
  bool has_fp64 = false;
  std::size_t work_group_size = 0;

  static capacity of(const device& device);
};

struct feasibility {
  std::string why_not{};      ///< Why the row is left out, or "".
  bool lacks_memory = false;  ///< It is left out for that, so it would run on a larger machine.
  double memory_share = 0;    ///< Of the usable memory, on the host or on the device.
};

/// Allocates nothing.
feasibility feasibility_of(const row& row, const problem& problem, const capacity& capacity,
                           bool checks_unseen_inputs = true);

}  // namespace clgauge
