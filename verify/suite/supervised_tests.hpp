#pragma once

#include <optional>
#include <string>
#include <vector>

#include "suite/options.hpp"
#include "suite/test_worker.hpp"
#include "worker/supervisor.hpp"

namespace clgauge::verify {

/// Registers the device tests with GoogleTest, and runs each of their cases in a supervised worker.
class supervised_tests {
 public:
  /// `words` are the suite's flags.
  supervised_tests(const options& options, std::vector<std::string> words);

  /// Runs all tests, and returns whether one has failed.
  bool run();

  /// Why the run could not do all that was asked, or "".
  const std::string& why_incomplete() const { return why_incomplete_; }
  bool has_verified_a_case() const { return has_verified_a_case_; }

 private:
  void start_worker();
  void print_skipped_checks();
  void run_test(std::size_t test, const std::string& gtest_name);
  void run_cases(std::size_t test, const std::string& gtest_name);

  /// Sanitizes the case first, unless `report` is null.
  case_result check(std::size_t test, std::size_t index, model::sanitizer_report* report);
  std::string excuse_for(const std::string& row_name, const case_result& result);
  std::string reproducing_command(const std::string& gtest_name, const std::string& flags) const;

  const options& options_;
  std::vector<std::string> words_;
  known_failures excused_;
  std::optional<worker::supervisor> supervisor_;
  std::vector<std::string> excused_rows_;
  std::string why_incomplete_;
  bool has_verified_a_case_ = false;
};

}  // namespace clgauge::verify
