#pragma once

#include "clgauge/device.hpp"
#include "engine/rows/feasibility.hpp"
#include "suite/options.hpp"
#include "worker/protocol.hpp"

namespace clgauge::perf {

/// The chosen device, and the rows that the flags select on it; or for perf_tune, the spaces.
class plan {
 public:
  /// Allocates nothing on the device. Throws usage_error.
  explicit plan(const options& options);

  const worker::hello& hello() const { return hello_; }
  device& chosen_device() { return device_; }
  const capacity& room() const { return room_; }

  /// The row that `description` names, whether it was planned or not. Throws model::row_error if it
  /// must be left out.
  row row_for(const model::row_description& description);

 private:
  void add_row(const row& row, model::row_description description);
  void add_space(const row& start, model::row_description description);
  model::row_description completed(const row& row, const problem& problem, const feasibility& fit,
                                   model::row_description description) const;
  feasibility check(const row& row, const problem& problem,
                    const model::row_description& description) const;

  const options& options_;
  device device_;
  capacity room_;
  worker::hello hello_;
  std::string fingerprint_;
};

}  // namespace clgauge::perf
