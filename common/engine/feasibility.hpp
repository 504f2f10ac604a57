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

/// Why `row` cannot run, or "". It allocates nothing.
std::string obstacle(const row& row, const problem& problem, const capacity& capacity);

}  // namespace clgauge
