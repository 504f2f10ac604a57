#pragma once

// Shared virtual memory, of the coarse-grained kind that every device with SVM has.

#include <memory>

#include "clgauge/memory.hpp"

namespace clgauge {

bool has_svm(const device& device);

/// Throws `does_not_fit` if the device has no such memory.
std::unique_ptr<block> allocate_svm(device& device, std::size_t element_bytes);

void set_svm_argument(const compute::kernel& kernel, std::size_t index, const void* pointer);

}  // namespace clgauge
