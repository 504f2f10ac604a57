#pragma once

// A kernel's twin is its instrumented form, built with a run-time library that gives the added
// calls their meaning. The sanitizer has one such library, and line coverage another.

#include <boost/compute/command_queue.hpp>
#include <cstring>
#include <expected>
#include <span>
#include <string>

#include "clgauge/kernel.hpp"
#include "source/reader.hpp"

namespace clgauge {

/// All that it takes to make a launch again, with another build of the kernel.
struct kernel_launch {
  const program_source& program;
  const std::string& name;
  const compute::command_queue& queue;
  std::span<const kernel::argument> arguments;
  std::span<const std::size_t> offset;  ///< Empty for none.
  std::span<const std::size_t> global;
  std::span<const std::size_t> local;  ///< Empty if the driver chooses.
  bool is_users;                       ///< Rather than one of the built-in operations'.
};

/// The memory object or the sampler that an argument names.
template <class Handle>
Handle handle_in(const kernel::argument& argument) {
  void* handle = nullptr;
  if (argument.value.size() == sizeof(void*))
    std::memcpy(&handle, argument.value.data(), sizeof(void*));
  return static_cast<Handle>(handle);
}

struct twin {
  source::kernel_reading reading;
  compute::kernel kernel;

  /// With the library's `state` before the launch's own arguments. An error is a cause, in words.
  std::expected<void, std::string> enqueue(const kernel_launch& launch,
                                           const compute::buffer& state);
};

/// Gives a library's text for one kernel, or throws source::unreadable.
using run_time_library = std::string (*)(const source::kernel_reading&);

/// Builds it, unless it is one of the latest. It stays valid until the next call.
std::expected<twin*, std::string> twin_for(device& device, const kernel_launch& launch,
                                           run_time_library library);

/// While one exists, each `clgauge::kernel` offers it its launches.
class twin_launcher {
 public:
  twin_launcher() { current_ = this; }
  virtual ~twin_launcher() { current_ = nullptr; }
  twin_launcher(const twin_launcher&) = delete;
  twin_launcher& operator=(const twin_launcher&) = delete;

  /// Null if there is none.
  static twin_launcher* current() { return current_; }

  /// Waits for the twin. Returns false if there is none, so that the caller launches as usual.
  virtual bool launch(const kernel_launch& launch) = 0;

 private:
  static inline twin_launcher* current_ = nullptr;
};

}  // namespace clgauge
