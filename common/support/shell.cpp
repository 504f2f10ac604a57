#include "support/shell.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace clgauge {

shell_result run_shell(const std::filesystem::path& folder, const std::string& command) {
  const std::string script =
      fmt::format("exec </dev/null; cd -- {} || exit; {}", shell_quote(folder.string()), command);
  // NOLINTNEXTLINE(bugprone-command-processor): a shell is what the caller asks for.
  std::FILE* pipe = popen(script.c_str(), "re");
  if (pipe == nullptr) throw usage_error(fmt::format("cannot start sh: {}", std::strerror(errno)));
  std::string output;
  for (int next = 0; (next = std::fgetc(pipe)) != EOF;) output += static_cast<char>(next);
  return {pclose(pipe) == 0, output};
}

temporary_folder::temporary_folder(const std::string& prefix) {
  std::string name =
      std::filesystem::absolute(std::filesystem::temp_directory_path() / (prefix + "-XXXXXX"));
  if (mkdtemp(name.data()) == nullptr) {
    throw usage_error(fmt::format("cannot create {}: {}", shell_quote(name), std::strerror(errno)));
  }
  path_ = name;
}

temporary_folder::~temporary_folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace clgauge
