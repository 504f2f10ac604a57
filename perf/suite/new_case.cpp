#include "suite/new_case.hpp"

#include "cases/new_case.hpp"
#include "clgauge/opencl_errors.hpp"
#include "engine/device/device_choice.hpp"
#include "suite/report/console.hpp"
#include "support/errors.hpp"
#include "worker/supervisor.hpp"

namespace clgauge::perf {
namespace {

constexpr const char* new_case_key = "new_case";

struct new_case_service : worker::service {
  explicit new_case_service(std::string written) : text(std::move(written)) {}
  worker::hello hello() override { return {.context = {{new_case_key, text}}}; }
  json answer(const json& /*request*/) override {
    throw std::logic_error("this worker has no rows");
  }

  std::string text;
};

}  // namespace

int print_new_case(const options& options, const std::vector<std::string>& words) {
  const worker::supervisor writer(worker::this_program_with(words), options.suite.timeout_seconds);
  print(stdout, writer.hello().context.at(new_case_key));
  return exit_passed;
}

std::unique_ptr<worker::service> start_new_case_service(const std::string& program,
                                                        const std::vector<std::string>& words) try {
  const options chosen = parse_options(program, words).value();
  // Builds may fail while the macros are guessed, and PoCL says so here. A real failure is thrown.
  if (std::freopen("/dev/null", "w", stderr) == nullptr) throw usage_error("cannot open /dev/null");
  device device(choose_device(chosen.suite.device_choice));
  return std::make_unique<new_case_service>(
      cases::new_case(chosen.suite.new_case_source, chosen.suite.new_case_options, device));
} catch (const std::exception& error) {
  throw usage_error(describe(error));
}

}  // namespace clgauge::perf
