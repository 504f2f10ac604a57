#include "suite/expect_cases.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <map>

#include "engine/feasibility.hpp"
#include "engine/runner.hpp"
#include "suite/known_defects.hpp"
#include "suite/settings.hpp"
#include "support/text.hpp"

namespace clgauge::verify {
namespace {

constexpr int max_failures_per_test = 5;

std::size_t tried_in_all = 0;

std::string reproducing_command(const row& row) {
  const settings& given = settings::current();
  return fmt::format(
      "{} --gtest_filter={}.{}_{} {}{}{}{}", shell_quote(given.program), row.operation->name,
      row.implementation->name, row.type->name, row.flags(), given.suite.flags_to_reproduce(),
      given.is_strict ? " --strict" : "",
      given.calls == settings().calls ? "" : fmt::format(" --calls={}", given.calls));
}

std::optional<std::string> listed_reason(const row& row) {
  return settings::current().excused.reason_for(row.name() + name_suffix);
}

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

std::optional<std::string> excuse_for(const row& row, const std::exception& error) {
  if (const auto reason = listed_reason(row)) return "known failure: " + *reason;
  if (!may_be_librarys_fault(row, error)) return std::nullopt;
  const auto cause = settings::current().is_strict ? std::nullopt : known_defect(row);
  return cause ? std::optional("known defect: " + *cause) : std::nullopt;
}

}  // namespace

std::size_t cases_tried() { return tried_in_all; }

void expect_right_results(const std::vector<row>& cases) {
  const capacity room = capacity::of(chosen_device());
  runner runner(settings::current().suite.dump_folder);
  std::map<std::string, std::string> first_case_by_excuse;
  std::string left_out = "no case is within the given sizes";
  int tried = 0;
  int failures = 0;
  bool has_listed_pass = false;
  for (const row& row : cases) {
    if (const std::string why = obstacle(row, *declare(row), room); !why.empty()) {
      left_out = why;
      if (!settings::current().suite.sizes.empty()) {
        fmt::print("left out {}: {}\n", row.name(), why);
      }
      continue;
    }
    ++tried;
    ++tried_in_all;
    try {
      runner.verify(row, settings::current().calls);
      has_listed_pass = has_listed_pass || listed_reason(row);
    } catch (const std::exception& error) {
      const std::string message = fmt::format("{}: {}", row.name(), runner.give_up(error));
      if (const auto excuse = excuse_for(row, error)) {
        first_case_by_excuse.emplace(*excuse, message);
        continue;
      }
      ADD_FAILURE() << message << "\nreproduce: " << reproducing_command(row);
      if (++failures == max_failures_per_test) break;
    }
  }
  if (failures > 0) return;
  if (tried == 0) GTEST_SKIP() << "left out: " << left_out;
  std::string excuses;
  for (const auto& [excuse, first_case] : first_case_by_excuse) {
    excuses += fmt::format("{}\n  {}\n", excuse, first_case);
  }
  if (!excuses.empty()) GTEST_SKIP() << excuses;
  if (has_listed_pass) fmt::print("passed, though listed as a known failure\n");
}

}  // namespace clgauge::verify
