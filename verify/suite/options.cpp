#include "suite/options.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "cases/load.hpp"
#include "clgauge/detail/registry.hpp"

namespace clgauge::verify {
namespace {

constexpr const char* examples = R"(GoogleTest's flags work too, among them:
  --gtest_filter=PATTERN   --gtest_list_tests   --gtest_output=xml:FILE

Examples:
  {0} --gtest_filter='{1}.*'
  {0} --case=cases/
  {0} --device=gpu --strict
  {0} --gtest_filter='{1}.{2}_*' --sizes=2^24+1 --input=equal --calls=1000

Exit status: 0 no test failed; 1 a test failed; 2 it could not run, or verified nothing.)";

}  // namespace

std::optional<options> parse_options(const std::string& program,
                                     const std::vector<std::string>& words) {
  options chosen;
  chosen.program = program;
  const std::string name = std::filesystem::path(program).filename();
  cases::load(words, chosen.suite);
  const row example = example_row();
  const command_line line{name, "Checks OpenCL operations against the standard library.",
                          fmt::format(fmt::runtime(examples), name, example.operation->name,
                                      example.implementation->name),
                          "--gtest_", chosen.suite.flags(suite_kind::verify)};
  const auto library_flags = line.parse(words);
  if (!library_flags) return std::nullopt;
  cases::check_expressions(chosen.suite);
  chosen.library_flags = *library_flags;
  return chosen;
}

}  // namespace clgauge::verify
