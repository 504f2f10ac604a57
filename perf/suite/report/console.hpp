#pragma once

#include <cstdio>
#include <string>
#include <vector>

#include "suite/options.hpp"
#include "suite/report/outcome.hpp"

namespace clgauge::perf {

/// Tells people how the run goes, and decides its exit status. When stdout is taken by JSON or
/// CSV, it reports only what is amiss, on stderr.
class console {
 public:
  /// Throws usage_error if there is no row to run.
  console(const options& options, const worker::greeting& suite);

  void open() const;
  void add(const outcome& outcome);

  /// Returns the exit status.
  int close() const;

 private:
  void print_failure(const outcome& outcome, const std::optional<std::string>& excuse) const;
  std::string format_time(double seconds) const;

  const options& options_;
  const worker::greeting& suite_;
  known_failures known_failures_;
  bool shows_table_;
  std::FILE* stream_;
  std::size_t name_width_ = 0;
  std::vector<outcome> verified_;
  std::vector<std::string> failed_;
  std::size_t excused_ = 0;
};

}  // namespace clgauge::perf
