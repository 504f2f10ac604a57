#include "gate/bisect/checkout.hpp"

#include <fmt/format.h>

#include "support/errors.hpp"
#include "support/text.hpp"
#include "worker/interrupt.hpp"

namespace clgauge::gate {
namespace {

shell_result run_outside_hook(const std::filesystem::path& folder, const std::string& command) {
  // Inside a git hook, git's variables would lead back to the user's repository.
  shell_result ran = run_shell(folder, "unset $(git rev-parse --local-env-vars); " + command);
  if (worker::interrupt_signal() != 0) throw worker::interrupted();
  return ran;
}

}  // namespace

std::vector<std::string> git(const std::filesystem::path& folder,
                             const std::vector<std::string>& arguments) {
  std::string command = "git";
  for (const std::string& word : arguments) command += " " + shell_quote(word);
  const auto [has_succeeded, output] = run_outside_hook(std::filesystem::absolute(folder), command);
  if (!has_succeeded) throw usage_error(command + " failed");
  return trim(output).empty() ? std::vector<std::string>() : split(trim(output), '\n');
}

checkout::checkout(const std::filesystem::path& repository) {
  const std::string source = git(repository, {"rev-parse", "--absolute-git-dir"}).at(0);
  git(folder(), {"clone", "--quiet", "--shared", "--no-checkout", source, "."});
}

bool checkout::build(const std::string& commit, const std::string& command) const {
  git(folder(), {"checkout", "--quiet", "--force", "--detach", commit});
  return run_outside_hook(folder(), fmt::format("sh -c {} >&2", shell_quote(command)))
      .has_succeeded;
}

}  // namespace clgauge::gate
