#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "model/result.hpp"

namespace clgauge::worker {

/// A child in a process group of its own that exchanges lines with us over a private socket, so
/// that nothing a driver prints can be mistaken for an answer. Its stdout goes to our stderr. It
/// dies with this object, or with this process.
class child_process {
 public:
  /// Searches PATH for `command[0]`. Throws usage_error if it cannot be started.
  explicit child_process(const std::vector<std::string>& command);
  ~child_process();
  child_process(const child_process&) = delete;
  child_process& operator=(const child_process&) = delete;

  void send_line(const std::string& line) const;

  /// Throws model::row_error if the child has crashed or hung, or `interrupted`. `timeout` gives
  /// seconds, and is asked again as the wait goes on.
  std::string receive_line(const std::function<double()>& timeout);

  pid_t id() const { return pid_; }

 private:
  bool has_ended();
  bool wait_for_end(double seconds);
  [[noreturn]] void give_up(const std::string& cause,
                            model::status status = model::status::crashed);

  pid_t pid_ = -1;
  int channel_ = -1;
  std::string received_;
  std::string ending_;  ///< How it ended, once `has_ended` has said so.
  bool was_killed_ = false;
};

}  // namespace clgauge::worker
