#pragma once

#include <stdexcept>

namespace clgauge::record {

/// Says why a kernel's saved launches cannot become a case. Unlike an error such as a full disk, it
/// is final, so the data need not be kept for another try.
struct no_case : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace clgauge::record
