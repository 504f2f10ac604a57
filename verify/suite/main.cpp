#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>

#include "clgauge/opencl_errors.hpp"
#include "engine/sweep.hpp"
#include "suite/cases.hpp"
#include "suite/expect_cases.hpp"
#include "suite/settings.hpp"
#include "support/quantities.hpp"

namespace clgauge::verify {
namespace {

constexpr const char* examples = R"(GoogleTest's flags work too, among them:
  --gtest_filter=PATTERN   --gtest_list_tests   --gtest_output=xml:FILE

Examples:
  {0} --gtest_filter='max_element.*'
  {0} --device=gpu --strict
  {0} --gtest_filter='*.tuned_*' --sizes=2^24+1 --input=equal --calls=1000

Exit status: 0 every test passed or met only known defects; 1 a test failed; 2 it could not run.)";

class paired_test : public testing::Test {
 public:
  explicit paired_test(row pair) : pair_(std::move(pair)) {}

  void TestBody() override {
    pair_.device = &chosen_device();
    expect_right_results(cases_for(pair_));
  }

 private:
  row pair_;
};

void register_paired_tests(const suite_options& options) {
  for (const operation_entry* operation : operations()) {
    for (const implementation_entry* implementation : operation->implementations) {
      for (const element_type* type : chosen_types(*operation, options)) {
        const row pair{operation, implementation, type, 1, standard_patterns.front(), options.seed};
        testing::RegisterTest(operation->name.c_str(),
                              (implementation->name + "_" + type->name).c_str(), nullptr, nullptr,
                              __FILE__, __LINE__, [pair] { return new paired_test(pair); });
      }
    }
  }
}

command_line describe_flags(settings& given) {
  using text = const std::string&;
  const std::string name = std::filesystem::path(given.program).filename();
  command_line line{name, "Checks OpenCL operations against the standard library.",
                    fmt::format(fmt::runtime(examples), name), "--gtest_", given.suite.flags()};
  line.flags.insert(
      line.flags.end(),
      {{"strict", "", "Fail on third parties' known defects too",
        [&](text) { given.is_strict = true; }},
       {"calls", "COUNT", "Checked calls in each case (2)",
        [&](text value) {
          given.calls = static_cast<int>(parse_positive("--calls", value, 1 << 30));
        }},
       {"max_size", "COUNT", "Leave out the built-in sizes above this, for slow devices",
        [&](text value) {
          given.max_size = static_cast<std::size_t>(parse_positive("--max_size", value, max_count));
        }}});
  return line;
}

int run_tests(const std::string& program, const std::vector<std::string>& words) {
  settings& given = settings::current();
  given.program = program;
  const auto library_flags = describe_flags(given).parse(words);
  if (!library_flags || given.suite.answer_listing()) return exit_passed;
  given.excused = given.suite.read_known_failures();
  register_paired_tests(given.suite);
  pass_to_library(program, *library_flags,
                  [](int* count, char** values) { testing::InitGoogleTest(count, values); });
  const bool only_lists = testing::GTEST_FLAG(list_tests);
  if (!only_lists) chosen_device();  // One message, and not the same from every test.
  if (RUN_ALL_TESTS() != 0) return exit_failed;
  // One shard of several may well be empty.
  if (std::getenv("GTEST_TOTAL_SHARDS") != nullptr) return exit_passed;
  const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  if (tests.test_to_run_count() == 0) {
    throw usage_error("no test matches --gtest_filter with these types; see --gtest_list_tests");
  }
  const bool chose_cases = !given.suite.sizes.empty() || !given.suite.patterns.empty();
  if (chose_cases && cases_tried() == 0 && tests.skipped_test_count() > 0) {
    throw usage_error("nothing was checked, since every case is left out");
  }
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
