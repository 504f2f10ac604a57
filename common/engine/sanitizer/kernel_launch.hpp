#pragma once

#include <boost/compute/command_queue.hpp>
#include <span>
#include <string>

#include "clgauge/kernel.hpp"

namespace clgauge::sanitizer {

/// All that it takes to make a launch again, with another build of the kernel.
struct kernel_launch {
  const program_source& program;
  const std::string& name;
  const compute::command_queue& queue;
  std::span<const kernel::argument> arguments;
  std::span<const std::size_t> offset;  ///< Empty for none.
  std::span<const std::size_t> global;
  std::span<const std::size_t> local;  ///< Empty if the driver chooses.
  bool is_users;                       ///< Rather than one of the built-in operations'.
};

}  // namespace clgauge::sanitizer
