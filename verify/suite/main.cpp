#include <fnmatch.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>

#include "clgauge/opencl_errors.hpp"
#include "source/reader.hpp"
#include "suite/report_file.hpp"
#include "suite/supervised_tests.hpp"
#include "support/errors.hpp"
#include "worker/interrupt.hpp"

namespace clgauge::verify {
namespace {

/// Whether --gtest_filter matches a test of any shard. GoogleTest tells only of this one's.
bool filter_matches_a_test() {
  // GoogleTest's patterns have no wildcards but * and ?.
  const std::string filter = boost::replace_all_copy(testing::GTEST_FLAG(filter), "[", "[[]");
  const std::size_t dash = filter.find('-');
  const std::string wanted = dash == 0 ? "*" : filter.substr(0, dash);
  const std::string unwanted = dash == std::string::npos ? "" : filter.substr(dash + 1);
  const auto matches = [](const std::string& patterns, const std::string& name) {
    std::vector<std::string> each;
    boost::split(each, patterns, [](char letter) { return letter == ':'; });
    return std::ranges::any_of(each, [&](const std::string& pattern) {
      return fnmatch(pattern.c_str(), name.c_str(), FNM_NOESCAPE) == 0;
    });
  };
  const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  for (int number = 0; number < tests.total_test_suite_count(); ++number) {
    const testing::TestSuite& suite = *tests.GetTestSuite(number);
    for (int index = 0; index < suite.total_test_count(); ++index) {
      const std::string name = std::string(suite.name()) + "." + suite.GetTestInfo(index)->name();
      if (matches(wanted, name) && !matches(unwanted, name)) return true;
    }
  }
  return false;
}

/// For a run in which no test has failed.
void expect_something_verified(const supervised_tests& device_tests) {
  const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  if (device_tests.has_verified_a_case()) return;
  if (tests.test_to_run_count() == 0) {
    // One shard of several may well be empty.
    if (std::getenv("GTEST_TOTAL_SHARDS") != nullptr && filter_matches_a_test()) return;
    throw usage_error("no test matches --gtest_filter with these types; see --gtest_list_tests");
  }
  // A user's own GoogleTest tests may be linked in too.
  if (tests.successful_test_count() > 0 && testing::GTEST_FLAG(repeat) != 0) return;
  throw usage_error("nothing was verified, since every case is left out or fails as known");
}

int run_tests(const std::string& program, std::vector<std::string> words) {
  if (words.size() == 2 && words[0] == source::reader_flag) return source::serve_reading(words[1]);
  if (std::erase(words, worker::worker_flag) > 0) {
    return worker::serve([&] { return start_test_service(parse_options(program, words).value()); });
  }
  const std::optional<options> chosen = parse_options(program, words);
  if (!chosen) return exit_passed;
  const suite_options& suite = chosen->suite;
  if (suite.lists_operations) std::fputs(list_operations().c_str(), stdout);
  if (suite.lists_devices) {
    const worker::supervisor lister(worker::this_program_with(words), suite.timeout_seconds);
    std::puts(lister.hello().context.value(worker::device_list_key, "").c_str());
  }
  if (suite.lists_operations || suite.lists_devices) return exit_passed;

  supervised_tests device_tests(*chosen, words);
  std::vector<std::string> library_flags = chosen->library_flags;
  const report_file report(suite, library_flags);
  pass_to_library(program, library_flags,
                  [](int* count, char** values) { testing::InitGoogleTest(count, values); });
  worker::catch_interrupts();
  const bool has_failed = device_tests.run();
  report.save();
  if (worker::interrupt_signal() != 0) return 128 + worker::interrupt_signal();
  if (testing::GTEST_FLAG(list_tests)) return exit_passed;
  const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  if (!device_tests.why_incomplete().empty() && tests.failed_test_count() == 0) {
    throw usage_error(device_tests.why_incomplete());
  }
  if (has_failed) return exit_failed;
  expect_something_verified(device_tests);
  return exit_passed;
}

}  // namespace
}  // namespace clgauge::verify

int main(int argc, char** argv) {
  try {
    return clgauge::verify::run_tests(argv[0], {argv + 1, argv + argc});
  } catch (const std::exception& error) {
    clgauge::print_error(argv[0], clgauge::describe(error));
    return clgauge::exit_could_not_run;
  }
}
