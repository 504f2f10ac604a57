#pragma once

#include "record/capture/replay_service.hpp"
#include "record/profile/profile.hpp"

namespace clgauge::record {

/// The ways through one kernel that its kept launches take, together.
class paths_taken {
 public:
  explicit paths_taken(launch_path first) : all_(std::move(first)) {}

  bool is_complete() const { return !std::ranges::contains(all_.is_reached, 0U); }
  bool would_gain_from(const launch_path& other) const;
  void add(const launch_path& other);

  /// Neighbouring stretches are joined.
  decltype(kept_case::unreached_lines) unreached_lines() const;

 private:
  launch_path all_;
};

}  // namespace clgauge::record
