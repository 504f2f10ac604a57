#include "record/capture/replay_service.hpp"

#include "cases/case_problem.hpp"
#include "cases/load.hpp"
#include "clgauge/opencl_errors.hpp"
#include "engine/device/device_choice.hpp"
#include "engine/instrumented/coverage.hpp"
#include "engine/rows/describe_row.hpp"
#include "engine/rows/feasibility.hpp"
#include "engine/timing/measurement.hpp"
#include "record/capture/signature.hpp"
#include "support/clock.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/statistics.hpp"
#include "worker/serve.hpp"

namespace clgauge::record {

CLGAUGE_DEFINE_JSON(replay_effort, least_rounds, most_rounds, seconds)
CLGAUGE_DEFINE_JSON(launch_path, stretches, is_reached)

namespace {

/// The number that --list_devices gives the recorded device. Its name and its board must be the
/// same. The rest may differ, since the program may have limited the driver's threads, say.
std::string number_of(const device_identity& recorded) {
  std::multimap<std::pair<bool, bool>, std::string> by_difference;
  for (int number = 0;; ++number) {
    device_identity other;
    try {
      other = identity_of(choose_device(std::to_string(number)).id(), clGetDeviceInfo);
    } catch (const usage_error&) {
      break;  // There are no more devices.
    }
    if (other.label() != recorded.label()) continue;
    by_difference.emplace(
        std::pair(other.driver != recorded.driver, other.compute_units != recorded.compute_units),
        std::to_string(number));
  }
  if (!by_difference.empty()) return by_difference.begin()->second;
  throw usage_error("perf_record finds no device " + recorded.label());
}

json replay_rounds(runner& calls, const row& launch, const replay_effort& effort,
                   const std::string& timer) {
  const double start = wall_seconds();
  double opened = 0;
  std::vector<double> seconds;
  for (int round = 0; round < effort.most_rounds; ++round) {
    if (round >= effort.least_rounds && wall_seconds() - opened > effort.seconds) break;
    measurement timed(calls, launch, timer, model::default_cache);
    if (round == 0) opened = wall_seconds();
    worker::report_progress();
    seconds.push_back(timed.time({.calls = 3, .elapsed_seconds = 0.01}).seconds_per_call());
    worker::report_progress();
    timed.verify();
    worker::report_progress();
  }
  return {{"seconds_per_call", median(seconds)}, {"seconds_to_open", opened - start}};
}

void save_output(const runner& calls, const std::string& name, const std::filesystem::path& file) {
  for (const auto& array : static_cast<const cases::case_problem&>(calls.problem()).arrays()) {
    if (array.data().name != name) continue;
    std::string bytes(array.size() * array.data().type->size, '\0');
    array.download(std::as_writable_bytes(std::span(bytes)));
    output_file(file).write(bytes);
  }
}

class replay_service : public worker::service {
 public:
  explicit replay_service(const device_identity& recorded)
      : choice_(number_of(recorded)), device_(choose_device(choice_), /*profiling=*/true) {
    device_.queue();  // A device that takes no further process should refuse this one now.
  }

  worker::hello hello() override {
    return {.context = {{"device_choice", choice_},
                        {"is_cpu", device_.is_cpu()},
                        {"memory_bytes", device_.info().global_memory_size()}}};
  }

  json answer(const json& request) override {
    runner calls;
    try {
      return answer_with(calls, request);
    } catch (const std::exception& error) {
      const model::row_error ending = calls.give_up(error);
      if (is_mismatch(ending)) return {{"mismatch", ending.what()}};
      throw model::row_error(ending);
    }
  }

 private:
  json answer_with(runner& calls, const json& request) {
    const std::string verb = request.at("do");
    const auto letters = request.at("case").get<std::vector<char>>();
    const std::filesystem::path file(letters.begin(), letters.end());
    case_ = cases::read_case(file, {});
    if (verb == "signature") return signature_of(case_.runs.at(0).launches.at(0), device_);
    const row launch = row_of_case();
    if (verb == "replay")
      return replay_rounds(calls, launch, request.at("effort"), request.at("timer"));
    calls.open(launch);
    calls.preset_outputs(preset::poison);
    if (verb == "path") {
      line_coverage lines(device_);
      calls.time_call();
      return launch_path{lines.stretches, lines.is_reached};
    }
    calls.time_call();
    calls.change_guards(guard_values::nan);  // That checks them.
    save_output(calls, request.at("array"), output_file_of(file));
    return json::object();
  }

  row row_of_case() {
    remove_all_operations();
    cases::register_case(case_, "");
    model::row_description wanted;
    wanted.operation = case_.name;
    wanted.implementation = case_.runs.at(0).name;
    wanted.input = model::default_input;
    row launch = row_described_by(wanted, device_);
    const std::string why_not =
        feasibility_of(launch, *declare(launch), capacity::of(device_)).why_not;
    if (!why_not.empty()) throw model::row_error(model::status::left_out, why_not);
    return launch;
  }

  std::string choice_;
  device device_;
  cases::description case_;
};

}  // namespace

bool is_mismatch(const model::row_error& error) {
  const std::string_view message = error.what();
  return error.status == model::status::wrong &&
         (message.contains(" is wrong: ") || message.contains(" was changed: "));
}

int serve_replays(const device_identity& recorded) {
  return worker::serve([&] { return std::make_unique<replay_service>(recorded); });
}

}  // namespace clgauge::record
