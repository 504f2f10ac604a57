#pragma once

// What a kernel declares. Only its compiler knows, and the program's own builds must stay as they
// are, so perf_record builds the kernel again in a worker of its own.

#include <filesystem>
#include <string>
#include <vector>

#include "clgauge/kernel.hpp"
#include "record/journal/journal.hpp"
#include "source/reader.hpp"
#include "worker/supervisor.hpp"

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
  bool was_read = false;  ///< By Clang.
  std::vector<std::string> built_ins{};
};

/// `perf_record --worker`, on the device that was recorded. Returns the exit status.
int serve_signatures(const device_identity& recorded);

/// The value of perf_suite's --device that chooses the worker's device, and no other of its name.
std::string device_choice_of(const worker::supervisor& worker);

/// Of the kernel that the case launches. Throws model::row_error.
kernel_signature signature_of(worker::supervisor& worker, const std::filesystem::path& case_file);

}  // namespace clgauge::record
