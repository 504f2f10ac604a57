#include <sys/syscall.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "engine/checks/runner.hpp"
#include "suite/report/console.hpp"
#include "suite/run.hpp"
#include "suite/worker/plan.hpp"
#include "support/errors.hpp"

namespace clgauge::perf {
namespace {

/// The process that is in the middle of a run, if any. A driver's children must exit as they like.
pid_t unfinished_process = 0;

/// No supervisor watches --once, so a driver that exits with 0 would pass for a verified run.
[[noreturn]] void exit_now(int status) {
  if (unfinished_process == getpid()) {
    dprintf(STDERR_FILENO, "FAILED: the process exited with status %d before the run had ended\n",
            status);
    status = exit_failed;
  }
  for (;;) syscall(SYS_exit_group, status);
}

struct early_exit_guard {
  early_exit_guard() {
    unfinished_process = getpid();
    on_exit(
        [](int status, void*) {
          if (unfinished_process == getpid()) exit_now(status);
        },
        nullptr);
    std::at_quick_exit([] {
      if (unfinished_process == getpid()) exit_now(0);
    });
  }
  ~early_exit_guard() { unfinished_process = 0; }
};

}  // namespace

int run_once(const options& options) {
  const early_exit_guard guard;
  const known_failures excused = options.suite.read_known_failures();
  plan plan(options);
  expect_rows(options, plan.hello());
  console console(options, plan.hello(), excused);
  console.print_start({});
  runner runner(options.suite.dump_folder);
  std::vector<model::result> results = plan.hello().left_out_results();
  for (const model::row_description& row : plan.hello().rows) {
    model::result& result = results.emplace_back(row);
    try {
      if (options.suite.sanitized == sanitizer::scope::all_kernels) {
        result.sanitizer = runner.sanitize(plan.row_for(row), options.suite.sanitized);
        result.sanitizer.expect_no_fault();
      }
      runner.verify(plan.row_for(row), 1);
    } catch (const std::exception& error) {
      result.end_with(runner.give_up(error));
    }
    console.print_row(result);
  }
  console.print_end(results, "");
  return exit_status(results, excused);
}

}  // namespace clgauge::perf

// These two run no handlers. The program's definitions come before the C library's, for drivers
// too.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
extern "C" void _exit(int status) { clgauge::perf::exit_now(status); }
extern "C" void _Exit(int status) noexcept { clgauge::perf::exit_now(status); }
// NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
