#pragma once

#include <map>
#include <string>

#include "clgauge/device.hpp"
#include "clgauge/row.hpp"
#include "suite/options.hpp"
#include "worker/client.hpp"

namespace clgauge::perf {

/// The chosen device, and the rows that the flags select on it.
class plan {
 public:
  /// Allocates nothing on the device. Throws usage_error.
  explicit plan(const options& options);

  const worker::greeting& greeting() const { return greeting_; }
  const row& find(const std::string& name) const;

 private:
  device device_;
  worker::greeting greeting_;
  std::map<std::string, row> rows_;
};

}  // namespace clgauge::perf
