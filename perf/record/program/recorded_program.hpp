#pragma once

#include <sys/types.h>

#include <csignal>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "support/errors.hpp"

namespace clgauge::record {

struct start_error : usage_error {
  start_error(const std::string& message, int status) : usage_error(message), exit_status(status) {}
  int exit_status;  ///< As a shell's: 127 if there is no such program, and otherwise 126.
};

/// The user's program. Unlike a worker, it shares our streams, terminal and process group.
class recorded_program {
 public:
  /// Starts it, with `variables` added to the environment. Throws start_error.
  recorded_program(const std::vector<std::string>& command,
                   const std::map<std::string, std::string>& variables);

  /// Calls `meanwhile` now and then. A signal that asks us to stop is the program's to answer.
  /// Returns its exit status, or 128 plus the signal that ended it.
  int wait(const std::function<void()>& meanwhile);

 private:
  pid_t pid_ = -1;
  sigset_t awaited_{};
  sigset_t earlier_mask_{};
};

}  // namespace clgauge::record
