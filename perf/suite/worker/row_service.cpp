#include "suite/worker/row_service.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "cases/export/exported_case.hpp"
#include "cases/shared_reference.hpp"
#include "clgauge/opencl_errors.hpp"
#include "engine/checks/skipped_checks.hpp"
#include "engine/device/command_watch.hpp"
#include "engine/device/device_choice.hpp"
#include "engine/kernels/kernel_info.hpp"
#include "engine/rows/test_rows.hpp"
#include "engine/timing/measurement.hpp"
#include "suite/worker/fixture.hpp"
#include "suite/worker/late_compile_watch.hpp"
#include "suite/worker/peaks.hpp"
#include "suite/worker/plan.hpp"
#include "support/errors.hpp"
#include "worker/supervisor.hpp"

namespace clgauge::perf {
namespace {

/// Once a row has looked up an extension's way to enqueue, some checks of the time are blind in
/// this process. Later rows get a fresh one.
json after_row(json answer) {
  if (!command_watch::unseen_function().empty()) answer["replace_worker"] = true;
  return answer;
}

class row_service : public worker::service {
 public:
  explicit row_service(options chosen)
      : options_(std::move(chosen)), runner_(options_.suite.dump_folder) {
    if (options_.suite.lists_devices) return;
    expect_perf_counters(options_.library.perf_counters);
    plan_.emplace(options_);
  }

  worker::hello hello() override {
    if (plan_) return plan_->hello();
    return {.context = {{worker::device_list_key, list_devices()}}};
  }

  json answer(const json& request) override try {
    const std::string verb = request.at("do");
    if (verb == "benchmark") return benchmark(request);
    if (verb == "open") return open(request);
    if (verb == "peaks") return peaks(request);
    if (verb == "load") return load(request);
    if (verb == "compile") return compile(request);
    if (verb == "reopen") return reopen(request);
    if (verb == "verify") return verify(request);
    if (verb == "sanitize") return {{"sanitizer", sanitize(request)}};
    if (verb == "export") return export_row(request);
    if (verb == "idle_names") return idle_names(request);
    if (verb == "skipped_checks") return {{verb, skipped_checks(plan_->chosen_device())}};
    if (!open_row_) throw std::logic_error(worker::no_open_row);
    if (verb == "time") return time(request);
    if (verb != "close") throw std::invalid_argument(worker::unknown_request + verb);
    open_row_->verify(!options_.serves_tuner && request.value("checks_unseen_inputs", true));
    open_row_.reset();
    return after_row(json::object());
  } catch (const std::exception& error) {
    open_row_.reset();
    if (!options_.serves_tuner || !is_refused_configuration(error)) throw runner_.give_up(error);
    runner_.leave_out();
    throw model::row_error(model::status::left_out, describe(error));
  }

 private:
  json benchmark(const json& request) {
    const auto description = request.at("description").get<model::row_description>();
    const library_options& library = options_.library;
    open_row_.reset();
    const std::vector<model::sample> samples = run_fixture(
        runner_, plan_->row_for(description),
        {description.timer, description.cache, request.at("repetitions"), library.length,
         request.at("warms_up") ? library.warm_up_seconds : 0, !library.perf_counters.empty()});
    json answer = facts_of_open_row();
    answer["samples"] = samples;
    answer["kernels"] = describe_kernels(plan_->chosen_device(), runner_.launched_kernels());
    return after_row(std::move(answer));
  }

  json facts_of_open_row() {
    return {{"bytes", runner_.problem().bytes()},
            {"arrays", runner_.problem().describe_arguments()},
            {"source_hash", source_hash(plan_->chosen_device(), runner_.launched_kernels())}};
  }

  json peaks(const json& request) {
    const model::needed_peaks needed{true, request.at("link"), request.at("float64")};
    return measure_peaks(plan_->chosen_device(), needed, options_.suite.timer);
  }

  /// A row that this suite has listed keeps the seed of this suite's own flags.
  model::row_description description_in(const json& request) const {
    const std::string name = request.at("row");
    const worker::hello& listed = plan_->hello();
    const auto row = std::ranges::find(listed.rows, name, &model::row_description::name);
    if (row != listed.rows.end()) return *row;
    if (request.contains("description")) return request["description"];
    throw std::invalid_argument("this suite has no such row");
  }

  json open(const json& request) {
    const model::row_description description = description_in(request);
    open_row_.reset();
    std::optional<late_compile_watch> watch;
    if (options_.serves_tuner && plan_->chosen_device().is_cpu()) {
      watch.emplace(options_.suite.timeout_seconds);
    }
    open_row_.emplace(runner_, plan_->row_for(description), description.timer, description.cache);
    return facts_of_open_row();
  }

  json load(const json& request) {
    open_row_.reset();
    cases::shared_reference& shared = cases::shared_reference::current();
    shared = {request.at("reference_file").get<std::string>()};
    runner_.load(plan_->row_for(request.at("description")));
    return {{"seconds_saved_for_others", shared.seconds_saved}};
  }

  json compile(const json& request) {
    open_row_.reset();
    runner_.open(plan_->row_for(request.at("description")));
    return json::object();
  }

  json reopen(const json& request) {
    const model::row_description description = request.at("description");
    open_row_.reset();
    open_row_.emplace(runner_, plan_->row_for(description), description.timer, description.cache,
                      /*has_checked=*/true);
    return json::object();
  }

  /// Calls `check` for each row of this configuration that verify_suite would try.
  void on_all_shapes(const row& chosen, const std::function<void(const test_row&)>& check) {
    cases::shared_reference::current() = {};  // It is that of the timed shape.
    for (const test_row& each : test_rows_of_configuration(chosen, options_.suite)) {
      worker::report_progress();
      if (!feasibility_of(each.row, *declare(each.row), plan_->room()).why_not.empty()) continue;
      try {
        check(each);
      } catch (const std::exception& error) {
        const model::row_error ending = runner_.give_up(error);
        if (ending.status == model::status::left_out) continue;
        throw model::row_error(ending.status,
                               fmt::format("{}: {}", each.row.name(), ending.what()));
      }
    }
  }

  json verify(const json& request) {
    open_row_.reset();
    const model::row_description description = request.at("description");
    const row chosen = plan_->row_for(description);
    on_all_shapes(chosen, [&](const test_row& each) {
      runner_.verify(each.row, usual_checked_calls, worker::report_progress,
                     each.checks_unseen_inputs);
    });
    // Only times show a cache whose key is the input, and `close` leaves that check out here.
    measurement timed(runner_, chosen, description.timer, description.cache);
    timed.time({.calls = 20, .elapsed_seconds = 0.01});
    timed.verify();
    return json::object();
  }

  model::sanitizer_report sanitize(const json& request) {
    if (!options_.suite.may_sanitize()) return {};
    open_row_.reset();
    const row chosen = plan_->row_for(request.at("description"));
    if (!request.value("all_shapes", false)) {
      return runner_.sanitize(chosen, options_.suite.sanitized,
                              request.value("checks_outputs", true));
    }
    model::sanitizer_report report;
    on_all_shapes(chosen, [&](const test_row& each) {
      report.add(runner_.sanitize(each.row, options_.suite.sanitized));
      report.expect_no_fault();
    });
    return report;
  }

  json export_row(const json& request) {
    cases::export_case(plan_->row_for(request.at("description")), options_.suite.export_folder);
    return json::object();
  }

  json idle_names(const json& request) {
    const row chosen = plan_->row_for(request.at("description"));
    const auto& find = chosen.implementation->idle_tuning;
    return {{"names", find ? find(chosen) : std::vector<std::string>()}};
  }

  json time(const json& request) {
    const double seconds = request.at("seconds");
    open_row_->stopwatch().wake_if_shorter_than(seconds / 4);
    if (request.contains("poisons")) open_row_->poison_for_last_call();
    return open_row_->time({.calls = request.at("calls"), .elapsed_seconds = seconds});
  }

  options options_;
  std::optional<plan> plan_;
  runner runner_;
  std::optional<measurement> open_row_;
};

}  // namespace

std::unique_ptr<worker::service> start_row_service(const std::string& program,
                                                   const std::vector<std::string>& words) try {
  std::optional<options> chosen = parse_options(program, words);
  if (!chosen || chosen->suite.runs_once) throw usage_error("these flags measure nothing");
  return std::make_unique<row_service>(std::move(*chosen));
} catch (const std::exception& error) {
  throw usage_error(describe(error));
}

}  // namespace clgauge::perf
