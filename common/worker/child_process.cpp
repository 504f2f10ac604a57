#include "worker/child_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <thread>

#include "support/clock.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"
#include "worker/interrupt.hpp"
#include "worker/pause.hpp"
#include "worker/protocol.hpp"

namespace clgauge::worker {
namespace {

[[noreturn]] void exec_child(std::vector<char*>& arguments, pid_t parent, int channel, int errors) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(exit_could_not_run);
  std::signal(SIGTTOU, SIG_IGN);  // Its own group is in the background of the terminal.
  errors = fcntl(errors, F_DUPFD_CLOEXEC, channel_descriptor + 1);
  dup2(channel, channel_descriptor);
  fcntl(channel_descriptor, F_SETFD, 0);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  execvp(arguments[0], arguments.data());
  const int error = errno;
  [[maybe_unused]] const auto written = write(errors, &error, sizeof error);
  _exit(exit_could_not_run);
}

}  // namespace

child_process::child_process(const std::vector<std::string>& command) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  const auto cannot_start = [&](int error) {
    return usage_error(
        fmt::format("cannot start {}: {}", shell_quote(command.at(0)), std::strerror(error)));
  };

  std::array<int, 2> channel{};
  std::array<int, 2> errors{};
  const pid_t parent = getpid();
  live_children children;
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel.data()) != 0 ||
      pipe2(errors.data(), O_CLOEXEC) != 0) {
    throw cannot_start(errno);
  }
  pid_ = fork();
  if (pid_ == 0) exec_child(arguments, parent, channel[1], errors[1]);
  int error = pid_ < 0 ? errno : 0;
  close(channel[1]);
  close(errors[1]);
  channel_ = channel[0];
  // A successful exec closes the pipe with nothing in it.
  if (read(errors[0], &error, sizeof error) > 0) waitpid(pid_, nullptr, 0);
  close(errors[0]);
  if (error != 0) {
    close(channel_);
    throw cannot_start(error);
  }
  children.ids().insert(pid_);
}

child_process::~child_process() {
  // An idle child ends by itself on end-of-file, which lets profilers and sanitizers report.
  close(channel_);
  if (interrupt_signal() == 0) wait_for_end(2);
  kill(-pid_, SIGKILL);
  live_children().ids().erase(pid_);
  // A process stuck inside a kernel driver survives SIGKILL, and must not take us with it.
  if (wait_for_end(10)) waitpid(pid_, nullptr, 0);
}

void child_process::send_line(const std::string& line) const {
  // A failure here means that the child is gone, which the next receive explains better.
  send(channel_, (line + '\n').c_str(), line.size() + 1, MSG_NOSIGNAL);
}

std::string child_process::receive_line(const std::function<double()>& timeout) {
  constexpr std::size_t max_line_bytes = std::size_t{256} << 20;
  constexpr int poll_milliseconds = 100;
  double waited = 0;
  std::size_t end = received_.find('\n');
  while (end == std::string::npos) {
    if (interrupt_signal() != 0) throw interrupted();
    if (const double timeout_seconds = timeout(); waited > timeout_seconds) {
      give_up(fmt::format("timed out: no answer in {:.3g} s; see --timeout", timeout_seconds),
              model::status::hung);
    }
    const double start = wall_seconds();
    pollfd watched{channel_, POLLIN, 0};
    const bool readable = poll(&watched, 1, poll_milliseconds) > 0;
    // Time spent suspended, by Ctrl-Z for one, is not the child's.
    if (!is_paused(pid_)) waited += std::min(wall_seconds() - start, 1.0);
    if (!readable) {
      if (has_ended()) give_up(ending_);  // A grandchild may be holding the socket open.
      continue;
    }
    std::array<char, 1 << 16> block;
    const ssize_t count = read(channel_, block.data(), block.size());
    if (count <= 0) give_up(wait_for_end(5) ? ending_ : "the process closed its channel");
    received_.append(block.data(), static_cast<std::size_t>(count));
    if (received_.size() > max_line_bytes) give_up("the process sent an endless answer");
    end = received_.find('\n', received_.size() - static_cast<std::size_t>(count));
  }
  std::string line = received_.substr(0, end);
  received_.erase(0, end + 1);
  return line;
}

bool child_process::has_ended() {
  // Left unreaped, so that its process group's number cannot be reused before we kill the group.
  siginfo_t info{};
  waitid(P_PID, static_cast<id_t>(pid_), &info, WEXITED | WNOHANG | WNOWAIT);
  if (info.si_pid == 0) return false;
  was_killed_ = info.si_code == CLD_KILLED && info.si_status == SIGKILL;
  ending_ = info.si_code == CLD_EXITED
                ? fmt::format("the process exited with status {}", info.si_status)
                : fmt::format("the process died of SIG{} ({})",
                              sigabbrev_np(info.si_status) ? sigabbrev_np(info.si_status) : "RT",
                              strsignal(info.si_status));
  return true;
}

bool child_process::wait_for_end(double seconds) {
  for (const double start = wall_seconds(); !has_ended();) {
    if (wall_seconds() - start > seconds) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return true;
}

void child_process::give_up(const std::string& cause, model::status status) {
  kill(-pid_, SIGKILL);
  if (interrupt_signal() != 0) throw interrupted();
  model::row_error error(was_killed_ ? model::status::crashed : status, cause);
  error.was_killed = was_killed_;
  throw error;
}

}  // namespace clgauge::worker
