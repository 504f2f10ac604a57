#include "cases/shared_reference.hpp"

#include <fstream>

#include "support/clock.hpp"

namespace clgauge::cases {

shared_reference& shared_reference::current() {
  static shared_reference shared;
  return shared;
}

void shared_reference::read_or_compute(std::deque<case_array>& arrays,
                                       const std::function<void()>& compute) {
  std::uintmax_t bytes = 0;
  for (const case_array& array : arrays) bytes += array.all_expected().size();
  // Opened like this, the file is neither made nor emptied. It has its full size only once a
  // writer has come to the end.
  std::fstream stream(file, std::ios::in | std::ios::out | std::ios::binary);
  std::error_code ignored;
  const bool is_complete = stream && std::filesystem::file_size(file, ignored) == bytes;
  const double start = wall_seconds();
  if (!is_complete) compute();
  const double seconds = wall_seconds() - start;
  for (case_array& array : arrays) {
    char* const expected = reinterpret_cast<char*>(array.all_expected().data());
    const std::streamsize size = std::ssize(array.all_expected());
    if (is_complete) {
      stream.read(expected, size);
    } else {
      stream.write(expected, size);
    }
  }
  if (is_complete && !stream) throw std::runtime_error("cannot read the shared reference");
  seconds_saved = !is_complete && stream.flush() ? seconds : 0;
}

}  // namespace clgauge::cases
