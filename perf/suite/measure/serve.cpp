#include "suite/measure/serve.hpp"

#include <fcntl.h>

#include <cstdio>
#include <memory>

#include "clgauge/opencl_errors.hpp"
#include "suite/measure/plan.hpp"
#include "suite/measure/stopwatch.hpp"
#include "support/errors.hpp"
#include "worker/child_process.hpp"

namespace clgauge::perf {
namespace {

using nlohmann::json;

class channel {
 public:
  channel() : requests_(fdopen(descriptor, "r")) {
    if (requests_ == nullptr) throw usage_error("--worker is for perf_suite and perf_gate to use");
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);  // Drivers start compilers and linkers.
  }

  void send(const json& message) const {
    dprintf(descriptor, "%s\n", worker::to_line(message).c_str());
  }

  std::optional<json> receive() const {
    std::string line;
    for (int next = 0; (next = std::fgetc(requests_)) != '\n'; line += static_cast<char>(next)) {
      if (next == EOF) return std::nullopt;
    }
    return json::parse(line);
  }

 private:
  static constexpr int descriptor = worker::channel_descriptor;
  std::FILE* requests_;
};

class server {
 public:
  explicit server(const options& options)
      : options_(options), plan_(options), runner_(options.suite.dump_folder) {}

  const worker::greeting& greeting() const { return plan_.greeting(); }

  json answer(const json& request) try {
    const std::string verb = request.at("do");
    if (verb == "open") return open(request.at("row"));
    if (!stopwatch_) throw std::logic_error("no row is open");
    if (verb == "time") return stopwatch_->time(request.at("calls"), request.at("seconds"));
    return close();
  } catch (const std::exception& error) {
    stopwatch_.reset();
    return {{"error", runner_.give_up(error)}};
  }

 private:
  json open(const std::string& name) {
    runner_.open(plan_.find(name));
    runner_.check_fresh_call();
    stopwatch_.emplace(runner_, options_.timer, options_.cache);
    return {{"bytes", runner_.bytes()}};
  }

  json close() {
    stopwatch_.reset();
    runner_.check_outputs();
    runner_.check_fresh_call();
    runner_.check_inputs();
    return json::object();
  }

  options options_;
  plan plan_;
  runner runner_;
  std::optional<stopwatch> stopwatch_;
};

}  // namespace

int serve(const std::string& program, const std::vector<std::string>& words) {
  const channel driver;
  std::optional<server> suite;
  try {
    const std::optional<options> chosen = parse_options(program, words);
    if (!chosen || chosen->runs_once) throw usage_error("these flags measure nothing");
    driver.send(suite.emplace(*chosen).greeting());
  } catch (const std::exception& error) {
    driver.send({{"error", describe(error)}});
    return exit_could_not_run;
  }
  while (const std::optional<json> request = driver.receive()) driver.send(suite->answer(*request));
  return exit_passed;
}

}  // namespace clgauge::perf
