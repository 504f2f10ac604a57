#pragma once

#include <string>
#include <vector>

#include "record/layer/recorder.hpp"

namespace clgauge::record::layer {

/// An image, a range of a buffer, or an allocation of shared virtual memory.
struct memory_range {
  cl_mem object;             ///< Never a sub-buffer. Null for shared virtual memory.
  std::uint64_t offset = 0;  ///< In `object`; or else the address.
  saved_memory description{};
  std::optional<svm_allocations::allocation> svm{};

  /// Whether the program can write to it without a command, and so while a kernel runs.
  bool is_shared_with_host() const;

  /// Blocks. An image's rows come without padding.
  std::string read(cl_command_queue queue) const;
};

/// Whether `image` lies over a buffer, at a place that another of `ranges` has too.
bool shares_storage(const memory_range& image, const std::vector<memory_range>& ranges);

bool are_svm_pointers_known(recorder& process, const std::vector<saved_argument>& arguments);

/// Such an address would mean nothing in the process that replays the data.
bool holds_svm_pointer(recorder& process, const std::string& data);

/// The memory that a kernel reaches through `arguments`. Arguments that overlap share one range.
/// Its SVM pointers must be known. Fills in what each argument says of its memory or sampler.
std::vector<memory_range> reachable_memory(recorder& process,
                                           std::vector<saved_argument>& arguments);

}  // namespace clgauge::record::layer
