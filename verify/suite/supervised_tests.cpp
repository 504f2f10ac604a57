#include "suite/supervised_tests.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <map>
#include <set>

#include "suite/device_tests.hpp"
#include "suite/test_findings.hpp"
#include "support/text.hpp"
#include "worker/interrupt.hpp"

namespace clgauge::verify {
namespace {

constexpr int max_failures_per_test = 5;

constexpr const char* other_data_advice =
    "\nThese data are tried since an input states no `range`. The kernel or its reference may "
    "overflow on them. If both are only meant for some values, say so, as in range = [-1, 1].";

class supervised_test : public testing::Test {
 public:
  explicit supervised_test(std::function<void()> body) : body_(std::move(body)) {}
  void TestBody() override { body_(); }

 private:
  std::function<void()> body_;
};

/// The tests that remain are reported as skipped, without a line on the console for each.
void end_run_early() {
  testing::GTEST_FLAG(fail_fast) = true;
  testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
  delete listeners.Release(listeners.default_result_printer());
}

}  // namespace

supervised_tests::supervised_tests(const options& options, std::vector<std::string> words)
    : options_(options), words_(std::move(words)), excused_(options.suite.read_known_failures()) {
  std::size_t index = 0;
  for (const device_test& test : device_tests(options)) {
    const auto body = [this, index, name = test.suite + "." + test.name] { run_test(index, name); };
    testing::RegisterTest(test.suite.c_str(), test.name.c_str(), nullptr, nullptr, __FILE__,
                          __LINE__, [body] { return new supervised_test(body); });
    ++index;
  }
}

void supervised_tests::start_worker() try {
  if (supervisor_) return;
  const json& context =
      supervisor_.emplace(worker::this_program_with(words_), options_.suite.timeout_seconds)
          .hello()
          .context;
  std::printf("%s", fmt::format("Device: {} ({}, driver {})\n", context.value("device", ""),
                                context.value("platform", ""), context.value("driver", ""))
                        .c_str());
} catch (const std::exception& error) {
  why_incomplete_ = error.what();
  end_run_early();
  FAIL() << why_incomplete_;
}

bool supervised_tests::run() {
  // The worker starts as part of the run, so that GoogleTest writes its report if that fails.
  struct environment : testing::Environment {
    explicit environment(supervised_tests& owner) : tests(owner) {}
    void SetUp() override { tests.start_worker(); }
    supervised_tests& tests;
  };
  testing::AddGlobalTestEnvironment(new environment(*this));
  const bool has_failed = RUN_ALL_TESTS() != 0;
  if (!supervisor_) return has_failed;
  if (has_verified_a_case_ && worker::interrupt_signal() == 0) print_skipped_checks();
  for (const std::string& line : excused_.tally(excused_rows_)) std::puts(line.c_str());
  return has_failed;
}

void supervised_tests::print_skipped_checks() {
  json context = json::object();
  supervisor_->note_skipped_checks(context);
  const std::string skipped = context.value(worker::skipped_checks_key, "");
  if (!skipped.empty()) std::printf("Not checked here: %s\n", skipped.c_str());
}

void supervised_tests::run_test(std::size_t test, const std::string& gtest_name) try {
  if (worker::interrupt_signal() != 0) throw worker::interrupted();
  run_cases(test, gtest_name);
} catch (const worker::interrupted& interruption) {
  end_run_early();
  FAIL() << interruption.what();
} catch (const model::row_error& error) {
  FAIL() << "while listing its cases: " << error.what();
}

case_result supervised_tests::check(std::size_t test, std::size_t index,
                                    model::sanitizer_report* report) try {
  const json request{{"do", "check"}, {"test", test}, {"case", index}};
  // First, so that a kernel that would crash or give a wrong result gets its line.
  if (report != nullptr) {
    *report = supervisor_->sanitize(request);
    report->expect_no_fault();
  }
  auto result = supervisor_->ask(request, worker::seconds_between_progress).get<case_result>();
  // The device may be lost to that process.
  if (result.status == model::status::device_error && result.known_defect.empty()) {
    supervisor_->stop_worker();
  }
  return result;
} catch (const model::row_error& error) {
  return {error.status, error.what()};
}

std::string supervised_tests::excuse_for(const std::string& row_name, const case_result& result) {
  if (const auto reason = excused_.reason_for(row_name + name_suffix)) {
    excused_rows_.push_back(row_name + name_suffix);
    return "known failure: " + *reason;
  }
  if (result.known_defect.empty() || options_.suite.is_strict) return "";
  return "known defect: " + result.known_defect;
}

std::string supervised_tests::reproducing_command(const std::string& gtest_name,
                                                  const std::string& flags) const {
  return fmt::format("{} --gtest_filter={} {}{}{}{}", shell_quote(options_.program),
                     shell_quote(gtest_name), flags, options_.suite.flags_to_reproduce(),
                     options_.suite.is_strict ? " --strict" : "",
                     options_.suite.calls == options().suite.calls
                         ? ""
                         : fmt::format(" --calls={}", options_.suite.calls));
}

void supervised_tests::run_cases(std::size_t test, const std::string& gtest_name) {
  const std::vector<std::pair<std::string, std::string>> cases =
      supervisor_->ask({{"do", "cases"}, {"test", test}}).at("cases");
  std::map<std::string, std::string> first_case_by_excuse;
  std::set<std::string> refused_tunings;
  std::string dropped;
  std::string why_none_ran = "no case is within the given sizes";
  std::string last_verified;
  int verified = 0;
  int failures = 0;
  bool has_listed_pass = false;
  test_findings findings;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    const auto& [name, flags] = cases[index];
    model::sanitizer_report report;
    const bool sanitizes = options_.suite.may_sanitize() && !findings.has_given_up();
    const case_result result = check(test, index, sanitizes ? &report : nullptr);
    const std::string message = fmt::format("{}: {}", name, result.reason);
    if (result.status == model::status::verified) {
      ++verified;
      findings.add(report, name, "");
      if (!flags.contains("--input=") || last_verified.empty()) last_verified = name;
      has_listed_pass = has_listed_pass || excused_.reason_for(name + name_suffix);
    } else if (result.status == model::status::left_out) {
      why_none_ran = result.reason;
      if (!result.refused_tuning.empty() && refused_tunings.insert(result.refused_tuning).second) {
        std::printf("left out %s\n", message.c_str());
      }
      if (result.lacks_memory) dropped += "left out " + message + "\n";
      // What an implementation does not support is news only to someone who asked for it.
      if (result.lacks_memory || !options_.suite.sizes.empty()) {
        std::printf("left out %s\n", message.c_str());
      }
    } else if (const std::string excuse = excuse_for(name, result); !excuse.empty()) {
      first_case_by_excuse.emplace(excuse, message);
      if (result.status == model::status::hung) break;  // Each further case might take as long.
    } else if (report.has_fault()) {
      findings.add(report, name, reproducing_command(gtest_name, flags));
    } else {
      const bool has_other_data = !options_.suite.case_files.empty() && flags.contains("--input=");
      ADD_FAILURE() << message << (has_other_data ? other_data_advice : "")
                    << "\nreproduce: " << reproducing_command(gtest_name, flags);
      const bool is_lost =
          result.status == model::status::crashed || result.status == model::status::hung;
      if (is_lost || ++failures == max_failures_per_test) break;
    }
  }
  findings.publish(options_.suite.is_strict);
  // How many shapes a case file gets depends on its `where`, so its author should see that.
  if (!options_.suite.case_files.empty() && verified > 0) {
    std::printf("%d row%s verified%s, up to %s\n", verified, verified == 1 ? "" : "s",
                findings.is_complete() ? " and sanitized" : "", last_verified.c_str());
  }
  has_verified_a_case_ = has_verified_a_case_ || verified > 0;
  if (!dropped.empty() && options_.suite.is_strict) {
    why_incomplete_ = "cases were left out for lack of memory, which --strict does not allow";
  }
  // A kernel that writes where it should not may have damaged the worker.
  if (testing::Test::HasFailure() || !first_case_by_excuse.empty()) supervisor_->stop_worker();
  if (testing::Test::HasFailure()) return;
  std::string gaps = dropped;
  for (const auto& [excuse, first_case] : first_case_by_excuse) {
    gaps += fmt::format("{}\n  {}\n", excuse, first_case);
  }
  if (!gaps.empty()) GTEST_SKIP() << gaps;
  if (verified == 0) GTEST_SKIP() << "left out: " << why_none_ran;
  if (has_listed_pass) std::puts("passed, though listed as a known failure");
}

}  // namespace clgauge::verify
