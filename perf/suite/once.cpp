#include "suite/once.hpp"

#include "engine/runner.hpp"
#include "suite/measure/plan.hpp"
#include "suite/report/console.hpp"

namespace clgauge::perf {

int run_once(const options& options) {
  const plan plan(options);
  console console(options, plan.greeting());
  console.open();
  runner runner(options.suite.dump_folder);
  for (const worker::row_summary& row : plan.greeting().rows) {
    outcome outcome{.row = row};
    try {
      runner.verify(plan.find(row.name), 1);
    } catch (const std::exception& error) {
      outcome.failure = runner.give_up(error);
    }
    console.add(outcome);
  }
  return console.close();
}

}  // namespace clgauge::perf
