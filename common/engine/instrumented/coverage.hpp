#pragma once

#include "engine/instrumented/twin.hpp"

namespace clgauge {

/// While one exists, a `clgauge::kernel` launches a twin that notes which of its lines it reaches.
/// A launch throws source::unreadable if there is no such twin.
class line_coverage : public twin_launcher {
 public:
  explicit line_coverage(device& device) : device_(device) {}

  bool launch(const kernel_launch& launch) override;

  // Of the last launch. The files have the names that the user knows.
  std::vector<source::stretch> stretches;
  std::vector<cl_uint> is_reached;

 private:
  device& device_;
};

}  // namespace clgauge
