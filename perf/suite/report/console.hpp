#pragma once

#include <cstdio>
#include <set>
#include <string>
#include <vector>

#include "suite/options.hpp"
#include "worker/protocol.hpp"

namespace clgauge::perf {

/// Tells people how the run goes. When stdout is taken by JSON or CSV, it reports only what is
/// amiss, on stderr.
class console {
 public:
  console(const options& options, const worker::hello& suite, const known_failures& excused);

  void print_start(const model::peaks& peaks) const;
  void print_row(const model::result& result);
  void print_end(const std::vector<model::result>& results,
                 const std::string& skipped_checks) const;

 private:
  std::string failure_lines(const model::result& result) const;
  std::string figures(const model::result& result) const;
  std::string counts(const std::vector<model::result>& results) const;
  std::optional<std::string> excuse_for(const model::result& result) const;

  const options& options_;
  const worker::hello& suite_;
  const known_failures& excused_;
  bool shows_table_;
  std::FILE* stream_;
  std::size_t name_width_ = 0;
  std::set<std::string> shown_kernels_;
};

/// A line for each of the first rows that are left out, with the reason.
std::string list_left_out(const worker::hello& suite);

/// Writes and flushes. Unlike fmt::print it does not throw, so a full stdout costs no results.
void print(std::FILE* stream, const std::string& text);

}  // namespace clgauge::perf
