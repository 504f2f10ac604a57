#pragma once

#include <string>
#include <vector>

#include "record/layer/recorder.hpp"

namespace clgauge::record::layer {

/// An image, or a range of a buffer.
struct memory_range {
  cl_mem object;  ///< Never a sub-buffer.
  std::uint64_t offset = 0;
  saved_memory description{};

  /// Whether the program can write to it without a command, and so while a kernel runs.
  bool is_shared_with_host() const;

  /// Blocks. An image's rows come without padding.
  std::string read(cl_command_queue queue) const;
};

/// The memory that a kernel reaches through `arguments`. Arguments that overlap share one range.
/// Fills in what each argument says of its memory or sampler.
std::vector<memory_range> reachable_memory(recorder& process,
                                           std::vector<saved_argument>& arguments);

}  // namespace clgauge::record::layer
