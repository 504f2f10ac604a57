#pragma once

#include <stdexcept>
#include <string>

namespace clgauge {

/// Exit statuses shared by all programs.
inline constexpr int exit_passed = 0;
inline constexpr int exit_failed = 1;
inline constexpr int exit_could_not_run = 2;

/// The program cannot do as asked: a bad flag, an unreadable file, no device.
struct usage_error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Writes "program: message" to stderr.
void print_error(const char* program, const std::string& message);

}  // namespace clgauge
