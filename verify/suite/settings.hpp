#pragma once

#include <limits>
#include <string>

#include "clgauge/device.hpp"
#include "engine/suite_options.hpp"

namespace clgauge::verify {

/// What the command line says. It is set before GoogleTest makes any test.
struct settings {
  std::string program;
  suite_options suite;
  known_failures excused;
  bool is_strict = false;
  int calls = 2;
  std::size_t max_size = std::numeric_limits<std::size_t>::max();

  static settings& current();
};

/// Throws usage_error if there is none.
device& chosen_device();

}  // namespace clgauge::verify
