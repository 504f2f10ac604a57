#pragma once

#include <deque>
#include <filesystem>
#include <functional>

#include "cases/case_array.hpp"

namespace clgauge::cases {

/// A file through which workers on the same problem share its reference, which may take far longer
/// than any timed call.
struct shared_reference {
  std::filesystem::path file;  ///< Empty, as it is unless perf_tune has named one, for no sharing.
  double seconds_saved = 0;  ///< For each other worker, by the last reference that was left there.

  static shared_reference& current();

  /// Reads what is expected of `arrays` from the file, or else calls `compute` and leaves it there.
  void read_or_compute(std::deque<case_array>& arrays, const std::function<void()>& compute);
};

}  // namespace clgauge::cases
