#include "worker/interrupt.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <initializer_list>

namespace clgauge::worker {
namespace {

volatile std::sig_atomic_t arrived = 0;

}  // namespace

void catch_interrupts() {
  // If stdout was closed, a worker's socket or a result file would get its number, and our text.
  for (int descriptor = 0; descriptor <= STDERR_FILENO; ++descriptor) {
    if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
  // A closed pipe or a limit on file sizes then fails the write, and the results can still be
  // saved.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    if (number == SIGHUP && action.sa_handler == SIG_IGN) continue;  // Running under nohup.
    action.sa_handler = [](int signal) { arrived = signal; };
    action.sa_flags = SA_RESTART;
    sigaction(number, &action, nullptr);
  }
}

int interrupt_signal() { return arrived; }

}  // namespace clgauge::worker
