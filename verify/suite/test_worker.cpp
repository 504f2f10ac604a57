#include "suite/test_worker.hpp"

#include <boost/compute/platform.hpp>
#include <optional>

#include "clgauge/opencl_errors.hpp"
#include "engine/checks/skipped_checks.hpp"
#include "engine/device/device_choice.hpp"
#include "engine/rows/feasibility.hpp"
#include "suite/device_tests.hpp"
#include "support/errors.hpp"

namespace clgauge::verify {
namespace {

/// A wrong result, or a count that OpenCL refuses. Any other error is the driver's.
bool may_be_librarys_fault(const row& row, const std::exception& error) {
  const auto* opencl = dynamic_cast<const compute::opencl_error*>(&error);
  if (opencl == nullptr) return dynamic_cast<const wrong_result*>(&error) != nullptr;
  const cl_int code = opencl->error_code();
  // No device is too small for so few elements, so the library asked for a wrong amount.
  if (code == CL_MEM_OBJECT_ALLOCATION_FAILURE) return row.n < 1024;
  return code == CL_INVALID_GLOBAL_WORK_SIZE || code == CL_INVALID_BUFFER_SIZE ||
         code == CL_INVALID_VALUE;
}

std::string known_defect_behind(const row& row, const std::exception& error) {
  if (!may_be_librarys_fault(row, error)) return "";
  for (const defect_list& cause_of : known_defects()) {
    if (std::string cause = cause_of(row); !cause.empty()) return cause;
  }
  return "";
}

std::string tuning_of(const row& row) {
  std::string text;
  for (const axis_value& value : row.implementation_axes) {
    text += (text.empty() ? "" : " ") + value.axis->name + "=" + value.text;
  }
  return text;
}

class test_service : public worker::service {
 public:
  explicit test_service(options chosen)
      : options_(std::move(chosen)), tests_(device_tests(options_)) {
    if (options_.suite.lists_devices) return;
    if (!options_.suite.reference_device.empty()) choose_device(options_.suite.reference_device);
    device_.emplace(choose_device(options_.suite.device_choice), false, options_.suite.kernel_dir);
  }

  worker::hello hello() override {
    if (!device_) return {.context = {{worker::device_list_key, list_devices()}}};
    const compute::device& info = device_->info();
    return {.context = {{"device", info.name()},
                        {"platform", info.platform().name()},
                        {"driver", info.driver_version()}}};
  }

  json answer(const json& request) override {
    if (request.at("do") == "skipped_checks") return {{"skipped_checks", skipped_checks(*device_)}};
    open_test(request.at("test"));
    if (request.at("do") == "sanitize") return sanitize(cases_.at(request.at("case")));
    if (request.at("do") == "check") {
      const test_case& each = cases_.at(request.at("case"));
      const case_result result = attempt(each, [&] {
        each.check ? each.check(*runner_, each.row)
                   : runner_->verify(each.row, options_.suite.calls, worker::report_progress,
                                     each.checks_unseen_inputs);
      });
      json answer = result;
      // Oclgrind falls silent once a process has had many reports.
      if (device_->checks_bounds() && result.status == model::status::wrong) {
        answer["replace_worker"] = true;
      }
      return answer;
    }
    json names = json::array();
    for (const test_case& each : cases_) {
      names.push_back(json::array({each.row.name(), each.row.flags()}));
    }
    return {{"cases", std::move(names)}};
  }

 private:
  void open_test(std::size_t index) {
    if (open_test_ == index) return;
    runner_.emplace(options_.suite.dump_folder);  // Frees the last test's memory.
    room_ = capacity::of(*device_);
    cases_ = tests_.at(index).cases(*device_);
    refusals_.clear();
    open_test_ = index;
  }

  json sanitize(const test_case& each) {
    model::sanitizer_report report;
    if (each.check) return {{"sanitizer", report}};
    const case_result result =
        attempt(each, [&] { report = runner_->sanitize(each.row, options_.suite.sanitized); });
    // The plain run comes next, and has the handling of these.
    const bool is_for_later =
        result.status == model::status::left_out || !result.known_defect.empty();
    if (result.status == model::status::verified || is_for_later) return {{"sanitizer", report}};
    throw model::row_error(result.status, result.reason);
  }

  case_result attempt(const test_case& each, const std::function<void()>& run) try {
    const row& row = each.row;
    if (const auto known = refusals_.find(tuning_of(row)); known != refusals_.end()) {
      return known->second;
    }
    const feasibility fit = feasibility_of(row, *declare(row), room_, each.checks_unseen_inputs);
    if (!fit.why_not.empty()) return {model::status::left_out, fit.why_not, "", fit.lacks_memory};
    run();
    return {};
  } catch (const std::exception& error) {
    if (each.is_candidate && is_refused_configuration(error) &&
        dynamic_cast<const model::row_error*>(&error) == nullptr) {
      runner_->leave_out();
      const case_result refusal{model::status::left_out, describe(error), "", false,
                                tuning_of(each.row)};
      // What does not fit may fit at another shape, but a failed build would only fail again.
      if (dynamic_cast<const compute::program_build_failure*>(&error) != nullptr) {
        refusals_[refusal.refused_tuning] = refusal;
      }
      return refusal;
    }
    const model::row_error ending = runner_->give_up(error);
    return {ending.status, ending.what(), known_defect_behind(each.row, error)};
  }

  options options_;
  std::vector<device_test> tests_;
  std::optional<device> device_;
  std::optional<std::size_t> open_test_;
  std::vector<test_case> cases_;
  std::map<std::string, case_result> refusals_;  ///< By their tuning.
  capacity room_;
  std::optional<runner> runner_;
};

}  // namespace

CLGAUGE_DEFINE_JSON(case_result, status, reason, known_defect, lacks_memory, refused_tuning)

std::unique_ptr<worker::service> start_test_service(options chosen) try {
  return std::make_unique<test_service>(std::move(chosen));
} catch (const std::exception& error) {
  throw usage_error(describe(error));
}

}  // namespace clgauge::verify
