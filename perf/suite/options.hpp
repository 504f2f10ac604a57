#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/suite_options.hpp"
#include "worker/client.hpp"

namespace clgauge::perf {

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

  /// How long one repetition may take, untimed work included.
  double burst_seconds = 0;
};

struct options {
  std::string program;
  suite_options suite;
  library_options library;
  std::string timer = "wall";
  std::string cache = "warm";
  double timeout_seconds = worker::default_timeout_seconds;
  bool runs_once = false;
  bool summarizes_all_sizes = false;
};

/// Also initialises Google Benchmark. Returns nothing once it has answered --help or --version.
std::optional<options> parse_options(const std::string& program, std::vector<std::string> words);

}  // namespace clgauge::perf
