#pragma once

// What a kernel declares. Only its compiler knows, and the program's own builds must stay as they
// are, so perf_record builds the kernel again in a worker of its own.

#include <string>
#include <vector>

#include "cases/description.hpp"
#include "clgauge/kernel.hpp"
#include "source/reader.hpp"

namespace clgauge::record {

struct declared_parameter {
  parameter_kind kind = parameter_kind::unknown;
  std::string name{};
  std::string declaration{};
  bool is_read_only = false;  ///< Of a buffer or an image.

  // Of the value, or of what the pointer points to.
  std::string type_name{};
  std::string resolved_name{};  ///< Of the scalar or vector type that it means, if it means one.
  std::size_t type_size = 0;    ///< Zero if the compiler does not tell.

  source::array reading{};  ///< What Clang says of it. It has no name if Clang could not tell.
};

struct kernel_signature {
  std::vector<declared_parameter> parameters;
  std::string why_unread = "its program was not built";  ///< By Clang. Empty if it was read.
  std::vector<std::string> built_ins{};
  bool has_branches = false;
};

CLGAUGE_DECLARE_JSON(kernel_signature);

/// Only in a worker.
kernel_signature signature_of(const cases::launch_description& launch, device& device);

}  // namespace clgauge::record
