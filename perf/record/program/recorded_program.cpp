#include "record/program/recorded_program.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <utility>

#include "support/text.hpp"

namespace clgauge::record {
namespace {

std::vector<char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(),
                         [](const std::string& word) { return const_cast<char*>(word.c_str()); });
  return pointers;
}

std::vector<std::string> environment_with(const std::map<std::string, std::string>& variables) {
  std::vector<std::string> all;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!variables.contains({*entry, std::strcspn(*entry, "=")})) all.emplace_back(*entry);
  }
  for (const auto& [name, value] : variables) all.push_back(fmt::format("{}={}", name, value));
  return all;
}

/// A signal does not say whether it was sent to us alone or to our process group, which has the
/// program in it. This idle process in the group tells, by having died of it or not.
class group_witness {
 public:
  group_witness() { start(); }
  ~group_witness() { stop(); }
  group_witness(const group_witness&) = delete;
  group_witness& operator=(const group_witness&) = delete;

  bool has_received(int number) {
    const int status = stop();
    start();
    return WIFSIGNALED(status) && WTERMSIG(status) == number;
  }

 private:
  void start() {
    pid_ = fork();
    if (pid_ != 0) return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    for (int number = 1; number < NSIG; ++number)
      std::signal(number, number == SIGQUIT ? SIG_IGN : SIG_DFL);
    // Under another name, so that `pkill perf_record` counts as a signal to us alone.
    execlp("sleep", "sleep", "infinity", nullptr);
    _exit(1);
  }

  /// A fatal signal that came before ours stays the cause of its end.
  int stop() {
    int status = 0;
    if (pid_ > 0 && kill(pid_, SIGKILL) == 0) waitpid(std::exchange(pid_, -1), &status, 0);
    return status;
  }

  pid_t pid_ = -1;
};

}  // namespace

recorded_program::recorded_program(const std::vector<std::string>& command,
                                   const std::map<std::string, std::string>& variables) {
  std::signal(SIGCHLD, SIG_DFL);  // If it is ignored, the exit status is lost.
  sigemptyset(&awaited_);
  for (const int number : {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2}) {
    sigaddset(&awaited_, number);
  }
  sigprocmask(SIG_BLOCK, &awaited_, &earlier_mask_);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &earlier_mask_);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  const int error =
      posix_spawnp(&pid_, command.front().c_str(), nullptr, &attributes,
                   pointers_to(command).data(), pointers_to(environment_with(variables)).data());
  posix_spawnattr_destroy(&attributes);
  if (error == 0) return;
  throw start_error(
      fmt::format("cannot start {}: {}", shell_quote(command.front()), std::strerror(error)),
      error == ENOENT ? 127 : 126);
}

int recorded_program::wait(const std::function<void()>& meanwhile) {
  constexpr timespec interval{.tv_sec = 0, .tv_nsec = 500'000'000};
  group_witness witness;
  int status = 0;
  while (waitpid(pid_, &status, WNOHANG) == 0) {
    siginfo_t signal{};
    const int number = sigtimedwait(&awaited_, &signal, &interval);
    if (number < 0) meanwhile();
    if (number < 0 || number == SIGCHLD) continue;
    // A signal from the terminal, or to the whole group, has reached the program already.
    if (!witness.has_received(number) && signal.si_code != SI_KERNEL) kill(pid_, number);
  }
  // A signal that is still pending was meant for the program, and must not stop what follows.
  for (constexpr timespec at_once{}; sigtimedwait(&awaited_, nullptr, &at_once) > 0;) continue;
  sigprocmask(SIG_SETMASK, &earlier_mask_, nullptr);
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace clgauge::record
