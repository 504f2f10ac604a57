#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "clgauge/opencl_errors.hpp"
#include "suite/fixture.hpp"
#include "suite/measure/serve.hpp"
#include "suite/once.hpp"
#include "suite/report/console.hpp"
#include "suite/report/recorder.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/quantities.hpp"
#include "support/text.hpp"
#include "worker/interrupt.hpp"

namespace clgauge::perf {
namespace {

void add_context(const nlohmann::json& ours, const std::string& users) {
  for (const std::string& pair : split(users, ',')) {
    const std::string key = pair.substr(0, pair.find('='));
    if (ours.contains(key) || key == "left_out") {
      throw bad_value("--benchmark_context", pair,
                      "the suite sets that key itself; choose another");
    }
  }
  for (const auto& [key, value] : ours.items()) {
    benchmark::AddCustomContext(key, value.is_string() ? value.get<std::string>() : value.dump());
  }
}

int run_supervised(const options& options, std::vector<std::string> command) {
  const library_options& library = options.library;
  std::optional<output_file> out;
  if (!library.out.empty() && !library.lists_tests) out.emplace(library.out);
  worker::catch_interrupts();
  command.insert(command.begin(), std::filesystem::read_symlink("/proc/self/exe"));
  supervisor supervisor(command, options.timeout_seconds);
  console console(options, supervisor.greeting());

  add_context(supervisor.greeting().context, library.context);
  for (const worker::row_summary& row : supervisor.greeting().rows) {
    register_fixture(std::make_unique<row_fixture>(supervisor, row.name, library.burst_seconds));
  }
  console.open();
  if (library.lists_tests) {
    benchmark::RunSpecifiedBenchmarks(".");
    return exit_passed;
  }
  std::size_t finished = 0;
  recorder shown(supervisor, [&](const outcome& outcome) {
    console.add(outcome);
    ++finished;
  });
  recorder saved(supervisor);
  benchmark::RunSpecifiedBenchmarks(&shown, out ? &saved : nullptr, ".");

  const int status = console.close();
  // Not through fmt, which would throw on a full stdout before the file is saved.
  if (library.format != "console") std::fputs(shown.document(library.format).c_str(), stdout);
  std::fflush(stdout);
  if (out && finished > 0) out->write(saved.document(library.out_format));
  if (worker::interrupt_signal() != 0) throw worker::interrupted();
  return status;
}

int run_suite(const std::string& program, const std::vector<std::string>& words) {
  if (std::ranges::count(words, worker::worker_flag) > 0) return serve(program, words);
  const std::optional<options> chosen = parse_options(program, words);
  if (!chosen || chosen->suite.answer_listing()) return exit_passed;
  if (chosen->runs_once && !chosen->library.lists_tests) return run_once(*chosen);
  std::vector<std::string> worker_words = words;
  std::erase(worker_words, "--once");
  return run_supervised(*chosen, worker_words);
}

}  // namespace
}  // namespace clgauge::perf

int main(int argc, char** argv) {
  try {
    const int status = clgauge::perf::run_suite(argv[0], {argv + 1, argv + argc});
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
    throw clgauge::usage_error("cannot write to stdout");
  } catch (const clgauge::worker::interrupted& interruption) {
    clgauge::print_error(argv[0], interruption.what());
    return 128 + clgauge::worker::interrupt_signal();
  } catch (const std::exception& error) {
    clgauge::print_error(argv[0], clgauge::describe(error));
    return clgauge::exit_could_not_run;
  }
}
