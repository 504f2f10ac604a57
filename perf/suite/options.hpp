#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/rows/suite_options.hpp"
#include "model/result_file.hpp"

namespace clgauge::perf {

/// What --benchmark_min_time asks of a repetition: a count of calls, or else a time.
struct repetition_length {
  std::uint64_t calls = 0;
  double seconds = 0;
};

/// The values of Google Benchmark's flags that the harness acts on itself.
struct library_options {
  std::string filter;
  std::string format;
  std::string out;
  std::string out_format;
  std::string time_unit;  ///< Empty unless one was asked for.
  std::string context;
  bool lists_tests = false;
  bool has_color = false;
  int repetitions = 1;
  repetition_length length;
  double warm_up_seconds = 0;
  bool is_interleaved = false;
  std::vector<std::string> perf_counters;
  model::file_style shown_style;  ///< For stdout.
  model::file_style saved_style;  ///< For --benchmark_out.
};

struct options {
  std::string program;
  suite_options suite;
  library_options library;
  bool serves_tuner = false;  ///< This is a worker of perf_tune.
};

/// Also initialises Google Benchmark. Returns nothing once it has answered --help or --version.
std::optional<options> parse_options(const std::string& program, std::vector<std::string> words);

}  // namespace clgauge::perf
