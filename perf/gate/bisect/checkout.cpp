#include "gate/bisect/checkout.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "support/errors.hpp"
#include "support/text.hpp"
#include "worker/interrupt.hpp"

namespace clgauge::gate {
namespace {

/// Runs a shell command in `folder`, and adds what it prints to `output`.
bool run_shell(const std::filesystem::path& folder, const std::string& command,
               std::string& output) {
  // Inside a git hook, git's variables would lead back to the user's repository.
  const std::string script =
      fmt::format("unset $(git rev-parse --local-env-vars); cd -- {} && {} </dev/null",
                  shell_quote(folder.string()), command);
  std::FILE* pipe = popen(script.c_str(), "re");
  if (pipe == nullptr) throw usage_error(fmt::format("cannot start sh: {}", std::strerror(errno)));
  for (int next = 0; (next = std::fgetc(pipe)) != EOF;) output += static_cast<char>(next);
  const int status = pclose(pipe);
  if (worker::interrupt_signal() != 0) throw worker::interrupted();
  return status == 0;
}

}  // namespace

std::vector<std::string> git(const std::filesystem::path& folder,
                             const std::vector<std::string>& arguments) {
  std::string command = "git";
  for (const std::string& word : arguments) command += " " + shell_quote(word);
  std::string output;
  if (!run_shell(std::filesystem::absolute(folder), command, output))
    throw usage_error(command + " failed");
  return trim(output).empty() ? std::vector<std::string>() : split(trim(output), '\n');
}

checkout::checkout(const std::filesystem::path& repository) {
  std::string name =
      std::filesystem::absolute(std::filesystem::temp_directory_path() / "perf_gate-XXXXXX");
  if (mkdtemp(name.data()) == nullptr) {
    throw usage_error(fmt::format("cannot create {}: {}", shell_quote(name), std::strerror(errno)));
  }
  folder_ = name;
  try {
    const std::string source = git(repository, {"rev-parse", "--absolute-git-dir"}).at(0);
    git(folder_, {"clone", "--quiet", "--shared", "--no-checkout", source, "."});
  } catch (...) {
    std::filesystem::remove_all(folder_);
    throw;
  }
}

checkout::~checkout() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

bool checkout::build(const std::string& commit, const std::string& command) const {
  git(folder_, {"checkout", "--quiet", "--force", "--detach", commit});
  std::string none;
  return run_shell(folder_, fmt::format("sh -c {} >&2", shell_quote(command)), none);
}

}  // namespace clgauge::gate
