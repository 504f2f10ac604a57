#include "worker/pause.hpp"

#include <atomic>
#include <csignal>

namespace clgauge::worker {
namespace {

// Recursive, since the thread that has paused the others may have to replace its own child.
std::recursive_mutex children_mutex;
std::set<pid_t> children;
std::atomic<pid_t> running_alone = 0;

}  // namespace

live_children::live_children() : lock_(children_mutex) {}

std::set<pid_t>& live_children::ids() { return children; }

pause_of_others::pause_of_others(pid_t running) {
  running_alone = running;
  for (const pid_t child : children_.ids()) {
    if (child != running) kill(-child, SIGSTOP);
  }
}

pause_of_others::~pause_of_others() {
  for (const pid_t child : children_.ids()) {
    if (child != running_alone) kill(-child, SIGCONT);
  }
  running_alone = 0;
}

bool is_paused(pid_t child) {
  const pid_t running = running_alone;
  return running != 0 && running != child;
}

}  // namespace clgauge::worker
