#pragma once

// What a kernel declares, as its driver tells it.

#include <boost/compute/kernel.hpp>
#include <string>

#include "clgauge/device.hpp"
#include "clgauge/element_type.hpp"
#include "clgauge/kernel.hpp"

namespace clgauge {

struct kernel_parameter {
  parameter_kind kind = parameter_kind::unknown;
  std::string name{};
  std::string type_name{};    ///< Of the value, or of what the pointer points to.
  bool is_read_only = false;  ///< Of a buffer or an image.

  /// Such as "global float* x".
  std::string declaration() const;
};

kernel_parameter parameter_of(const compute::kernel& kernel, std::size_t index);

/// Such as "a buffer".
const char* describe(parameter_kind kind);

struct resolved_type {
  const element_type* type = nullptr;  ///< Null unless it is a scalar or a vector.
  std::size_t size = 0;                ///< Zero if the compiler does not tell.
};

/// What a type's name means in `program`. For a typedef or a struct, that takes one more build.
resolved_type resolve_type(device& device, const program_source& program, const std::string& name);

/// Finds out in one build what `resolve_type` would need a build each for.
void resolve_types_together(device& device, const program_source& program,
                            std::vector<std::string> names);

}  // namespace clgauge
