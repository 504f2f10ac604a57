#include "worker/progress_line.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>

namespace clgauge::worker {

void show_progress(const std::string& text) {
  winsize terminal{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) != 0) return;
  // A line that wraps cannot be overwritten.
  const int width = terminal.ws_col > 0 ? terminal.ws_col - 1 : 79;
  std::fprintf(stderr, "\r\033[K%.*s\r", width, text.c_str());
}

}  // namespace clgauge::worker
