#include "model/output_files.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "model/printable.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clgauge {

void output_files::add(const std::optional<std::string>& path,
                       std::function<std::string()> content) {
  if (!path) return;
  partial_file partial(*path);
  for (const std::string& other : in_use_) {
    if (other.empty() || !is_same_file(*path, other)) continue;
    throw usage_error(fmt::format("cannot write {}: this command already reads or writes it",
                                  shell_quote(*path)));
  }
  in_use_.push_back(*path);
  outputs_.push_back({std::move(partial), std::move(content)});
}

void output_files::write_partial() {
  for (output& file : outputs_) {
    try {
      if (const auto& path = file.partial.claim(); !path.empty())
        output_file(path).write(file.content());
    } catch (const usage_error&) {
      continue;  // The disk may have room again when the run ends, and `write` reports it if not.
    }
  }
}

bool output_files::write(const std::string& console) {
  bool has_written_all = true;
  const auto report = [&](const std::string& error) {
    print_error(program_, printable(error));
    has_written_all = false;
  };
  if (std::fputs(console.c_str(), stdout) < 0 || std::fflush(stdout) != 0) {
    const std::string cause = std::strerror(errno);
    // A reader such as `head` has had all that it wanted.
    if (!has_lost_its_reader(stdout)) report("cannot write to standard output: " + cause);
  }
  for (output& file : outputs_) {
    try {
      file.partial.finish(file.content());
    } catch (const usage_error& error) {
      report(error.what());
    }
  }
  return has_written_all;
}

}  // namespace clgauge
