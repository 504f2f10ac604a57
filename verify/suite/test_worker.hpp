#pragma once

// A test suite's requests, where a test is named by its index in `device_tests`:
//
//   {"do":"cases","test":T}             Answers {"cases":[[NAME, FLAGS]...]}: each case's row, and
//                                       the flags that run it alone.
//   {"do":"check","test":T,"case":C}    Answers a `case_result`.
//   {"do":"sanitize","test":T,"case":C} Answers as in worker/protocol.hpp.
//   {"do":"skipped_checks"}             As in worker/protocol.hpp.

#include <memory>

#include "suite/options.hpp"
#include "worker/serve.hpp"

namespace clgauge::verify {

struct case_result {
  model::status status = model::status::verified;
  std::string reason{};
  std::string known_defect{};  ///< The cause, if a third party's known defect explains a failure.
  bool lacks_memory = false;   ///< Why it was left out.

  /// If it was left out since a tuning that no flag asked for does not build or fit: that tuning.
  std::string refused_tuning{};
};

CLGAUGE_DECLARE_JSON(case_result);

/// Throws usage_error if there is no device.
std::unique_ptr<worker::service> start_test_service(options chosen);

}  // namespace clgauge::verify
