#include "suite/export_case.hpp"

#include <fmt/format.h>

#include "suite/report/console.hpp"
#include "suite/run.hpp"
#include "support/errors.hpp"
#include "support/quantities.hpp"
#include "support/text.hpp"
#include "worker/interrupt.hpp"
#include "worker/supervisor.hpp"

namespace clgauge::perf {

int export_chosen_row(const options& options, const std::vector<std::string>& words) {
  namespace fs = std::filesystem;
  const fs::path folder = options.suite.export_folder;
  if (options.suite.case_files.empty()) throw usage_error("--export_case needs a --case");
  worker::catch_interrupts();
  worker::supervisor supervisor(worker::this_program_with(words), options.suite.timeout_seconds);
  const worker::hello& suite = supervisor.hello();
  expect_rows(options, suite);
  if (suite.rows.size() > 1) {
    throw usage_error(fmt::format(
        "--export_case takes one row, and these flags give {}, such as {} and {}; choose one with "
        "--benchmark_filter",
        suite.rows.size(), suite.rows[0].name, suite.rows[1].name));
  }
  std::error_code error;
  if (!fs::create_directory(folder, error)) {
    throw bad_value("--export_case", folder, error ? error.message() : "it exists already");
  }
  try {
    fs::permissions(folder, fs::perms::owner_all);  // As a recording, since it holds the same data.
    supervisor.ask({{"do", "export"}, {"description", suite.rows[0]}});
  } catch (const std::exception&) {
    supervisor.stop_worker();
    fs::remove_all(folder, error);
    throw;
  }
  std::uintmax_t bytes = 0;
  for (const fs::directory_entry& file : fs::directory_iterator(folder)) bytes += file.file_size();
  print(stdout, fmt::format("{} is in {}, {} in all. That holds your kernel's source and your "
                            "data. Its README.txt says how to run it.\n",
                            suite.rows[0].name, shell_quote(folder.string()),
                            format_bytes(static_cast<double>(bytes))));
  return exit_passed;
}

}  // namespace clgauge::perf
