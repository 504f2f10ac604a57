#include "record/capture/suite.hpp"

#include <fmt/format.h>

#include "record/program/environment.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace clgauge::record {

std::filesystem::path suite_program() {
  std::filesystem::path suite = own_folder() / "perf_suite";
  if (std::filesystem::exists(suite)) return suite;
  throw usage_error(fmt::format("--sanitize and --reference_device need {}, which is missing",
                                shell_quote(suite.string())));
}

std::vector<std::string> silenced(std::vector<std::string> command) {
  command.insert(command.begin(), {"/bin/sh", "-c", R"(exec "$0" "$@" >/dev/null 2>&1)"});
  return command;
}

worker::supervisor suite_for(const std::filesystem::path& case_file,
                             const std::string& device_choice, double timeout_seconds) {
  worker::supervisor suite(
      silenced({suite_program(), "--device=" + device_choice, "--case=" + case_file.string()}),
      timeout_seconds);
  const worker::hello& listed = suite.hello();
  if (!listed.rows.empty()) return suite;
  throw model::row_error(model::status::left_out, listed.left_out.at(0).reason);
}

}  // namespace clgauge::record
