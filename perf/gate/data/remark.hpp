#pragma once

#include <string>

namespace clgauge::gate {

/// Words for the reader. Text from files, suites or the user is kept apart, so that each report
/// can set it off in its own way.
struct remark {
  std::string own;
  std::string quoted{};
};

}  // namespace clgauge::gate
