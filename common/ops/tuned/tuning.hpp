#pragma once

#include <cstddef>

#include "clgauge/detail/registry.hpp"

namespace clgauge::tuned {

enum class strategy {
  cpu,              ///< One work-item for each contiguous chunk.
  gpu,              ///< Work-groups never hear from each other within a launch.
  gpu_single_pass,  ///< They do, so started ones must make progress and see each other's writes.
};

/// How a kernel that reads its input once divides it into spans, one for each work-group.
struct walk {
  std::size_t group;           ///< Work-items in a work-group.
  std::size_t unroll;          ///< Vectors that each has in flight.
  std::size_t spans_per_unit;  ///< Aimed at for each compute unit, within the next two.
  std::size_t least_span;      ///< Bytes; less is not worth another work-group.
  std::size_t most_span;       ///< More would leave units idle while the last spans finish.
};

/// How a kernel that holds a tile in registers shapes it.
struct tile {
  std::size_t group;
  std::size_t item_bytes;  ///< What each work-item holds.

  std::size_t bytes() const { return group * item_bytes; }
};

/// All that differs between devices. docs/tuning.md lists the values and `--tuning`.
struct tuning {
  tuned::strategy strategy;
  bool has_ptx;
  std::size_t compute_units;
  std::size_t vector_bytes;
  std::size_t scan_team;  ///< Work-items that scan together.

  walk fill;
  walk stream;
  walk reduction;
  tile scan;
  tile select;
  tile sort;

  /// Outputs from this size on are written past the caches.
  std::size_t bypass_cache_from;

  /// Jobs below these sizes are left to the driver, whose own command starts sooner.
  std::size_t own_fill_from;
  std::size_t own_copy_from;
  std::size_t own_upload_from;
  std::size_t own_download_from;
  std::size_t transfer_threads;
  std::size_t transfer_chunk;

  /// From the device's properties, then the row's `strategy` and `tuning`.
  static tuning of(const row& row);
};

/// Adds the axes that `tuning::of` reads, and the sizes around which the tests probe.
implementation_options with_tuning(implementation_options options,
                                   std::vector<std::size_t> (*boundary_bytes)(const tuning&));

}  // namespace clgauge::tuned
