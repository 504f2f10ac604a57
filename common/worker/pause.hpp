#pragma once

#include <sys/types.h>

#include <mutex>
#include <set>

namespace clgauge::worker {

/// Access to the list of this process's live children. It waits for any pause of another thread to
/// end, and holds off the next one.
class live_children {
 public:
  live_children();
  std::set<pid_t>& ids();

 private:
  std::unique_lock<std::recursive_mutex> lock_;
};

/// While it exists, all children but one are stopped, with the compilers that they have started,
/// and no other thread can start a new one. Their timeouts stand still.
class pause_of_others {
 public:
  explicit pause_of_others(pid_t running);
  ~pause_of_others();
  pause_of_others(const pause_of_others&) = delete;
  pause_of_others& operator=(const pause_of_others&) = delete;

 private:
  live_children children_;
};

bool is_paused(pid_t child);

}  // namespace clgauge::worker
