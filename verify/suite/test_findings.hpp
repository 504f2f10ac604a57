#pragma once

#include <string>
#include <vector>

#include "model/findings.hpp"

namespace clgauge::verify {

/// What the sanitizer says of one test's rows. Most rows would name the same lines again, so each
/// line is reported once, with the first row that has shown it.
class test_findings {
 public:
  /// `command` repeats the row.
  void add(const model::sanitizer_report& report, const std::string& row,
           const std::string& command);

  /// After a kernel that could not be sanitized at all. Each further row might cost another crash
  /// or another timeout.
  bool has_given_up() const { return has_given_up_; }
  bool is_complete() const { return all_.is_complete(); }

  /// Prints it all, and fails the running test if there is a reason.
  void publish(bool is_strict);

 private:
  struct faulty_row {
    std::string name;
    std::string command;
    model::sanitizer_report news{};
  };

  model::sanitizer_report all_;
  std::vector<faulty_row> faulty_rows_;
  bool has_given_up_ = false;
};

}  // namespace clgauge::verify
