#pragma once

#include "record/capture/replay_service.hpp"
#include "record/profile/profile.hpp"

namespace clgauge::record {

/// The ways through one kernel that its cases take.
class paths_taken {
 public:
  explicit paths_taken(const launch_path& first) : all_(first), of_cases_{first} {}

  bool would_gain_from(const launch_path& other) const;
  void add_case(const launch_path& other);

  /// The index of the case whose path is most like `other`.
  std::size_t closest_case(const launch_path& other) const;

  /// Neighbouring stretches are joined.
  decltype(kept_case::unreached_lines) unreached_lines() const;

 private:
  launch_path all_;
  std::vector<launch_path> of_cases_;
};

}  // namespace clgauge::record
