#include <algorithm>

#include "clgauge/opencl_errors.hpp"
#include "source/reader.hpp"
#include "suite/export_case.hpp"
#include "suite/new_case.hpp"
#include "suite/report/console.hpp"
#include "suite/run.hpp"
#include "suite/worker/row_service.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "worker/interrupt.hpp"

namespace clgauge::perf {
namespace {

int run_suite(const std::string& program, std::vector<std::string> words) {
  if (words.size() == 2 && words[0] == source::reader_flag) return source::serve_reading(words[1]);
  if (std::ranges::count(words, worker::worker_flag) > 0) {
    const auto start =
        values_of_flag(words, "new_case").empty() ? start_row_service : start_new_case_service;
    return worker::serve([&] { return start(program, words); });
  }
  const std::optional<options> chosen = parse_options(program, words);
  if (!chosen) return exit_passed;
  if (!chosen->suite.new_case_source.empty()) return print_new_case(*chosen, words);
  if (!chosen->suite.export_folder.empty()) return export_chosen_row(*chosen, words);
  if (chosen->suite.lists_operations) print(stdout, list_operations());
  const bool only_lists = chosen->suite.lists_devices || chosen->library.lists_tests;
  if (chosen->suite.lists_operations && !chosen->suite.lists_devices) return exit_passed;
  if (chosen->suite.runs_once && !only_lists) return run_once(*chosen);
  std::erase(words, "--once");
  return run_supervised(*chosen, words);
}

}  // namespace
}  // namespace clgauge::perf

int main(int argc, char** argv) {
  using namespace clgauge;
  try {
    const int status = perf::run_suite(argv[0], {argv + 1, argv + argc});
    // A reader such as `head` has had all that it wanted.
    if ((std::fflush(stdout) == 0 && std::ferror(stdout) == 0) || has_lost_its_reader(stdout)) {
      return status;
    }
    throw usage_error("cannot write to stdout");
  } catch (const worker::interrupted& interruption) {
    print_error(argv[0], interruption.what());
    return 128 + worker::interrupt_signal();
  } catch (const std::exception& error) {
    print_error(argv[0], describe(error));
    return exit_could_not_run;
  }
}
