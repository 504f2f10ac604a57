#pragma once

#include <optional>

#include "clgauge/device.hpp"
#include "support/shell.hpp"

namespace clgauge {

/// Writes a unit's copied sources, and makes the folder around them the working folder for as long
/// as this object lives. PoCL searches the working folder before any -I folder, so in the user's
/// own it could find another header than the one that was copied and hashed.
class sources_on_disk {
 public:
  explicit sources_on_disk(const copied_sources& copies);
  ~sources_on_disk();
  sources_on_disk(const sources_on_disk&) = delete;
  sources_on_disk& operator=(const sources_on_disk&) = delete;

 private:
  std::optional<temporary_folder> temporary_;
  int users_folder_;
};

/// Has the driver build the program, and shows the compiler's warnings on stderr. Throws
/// program_build_failure, with the log; or does_not_fit if a kernel has too much local memory.
compute::program build_program(const program_source& source, device& device);

}  // namespace clgauge
