#pragma once

#include <cstddef>
#include <set>
#include <string>

#include "clgauge/detail/registry.hpp"

namespace clgauge::tuned {

enum class strategy {
  cpu,              ///< One work-item for each contiguous chunk.
  gpu,              ///< Work-groups exchange results only between launches.
  gpu_single_pass,  ///< Also within a launch, so running ones must see each other's writes.
};

/// How a kernel that reads its input once divides it into spans, one for each work-group.
struct span_shape {
  std::size_t group;           ///< Work-items in a work-group.
  std::size_t unroll;          ///< Vectors that each work-item has in flight.
  std::size_t spans_per_unit;  ///< The aim for each compute unit, within the two limits below.
  std::size_t least_span;      ///< In bytes. A shorter span is not worth another work-group.
  std::size_t most_span;       ///< Longer ones would leave units idle while the last ones finish.
};

/// The tile that each work-group of a scan or sort holds in registers.
struct tile_shape {
  std::size_t group;
  std::size_t item_bytes;  ///< What each work-item holds.

  std::size_t bytes() const { return group * item_bytes; }
};

/// All that differs between devices. docs/operations.md describes each parameter.
struct tuning {
  tuned::strategy strategy;
  bool has_ptx;
  std::size_t compute_units;
  std::size_t vector_bytes;
  std::size_t scan_team;  ///< Work-items that scan together; see teams.cl.

  span_shape fill;
  span_shape stream;
  span_shape reduction;
  tile_shape scan;
  tile_shape select;
  tile_shape sort;

  /// The keys that each work-item holds of a bucket, which a GPU sorts in local memory.
  std::size_t bucket_keys = 15;

  /// The most work-groups for each compute unit in a level of a GPU's sort.
  std::size_t sort_groups_per_unit = 1 << 20;

  /// Outputs from this size on are written with non-temporal stores.
  std::size_t bypass_cache_from;

  /// Jobs below these sizes are left to the driver, whose own command starts sooner.
  std::size_t own_fill_from;
  std::size_t own_copy_from;
  std::size_t own_upload_from;
  std::size_t own_download_from;
  std::size_t transfer_threads;
  std::size_t transfer_chunk;

  /// The names of the parameters that `--tuning` has set. Nothing may change their values.
  std::set<std::string> overridden{};

  /// The defaults for the row's device and `strategy`, with the row's `tuning` applied.
  static tuning of(const row& row);

  /// The kernels that use PTX work on whole warps.
  std::size_t least_group() const;

  /// The most keys in a bucket.
  std::size_t sort_bucket() const { return sort.group * bucket_keys; }
};

/// Adds the axes that `tuning::of` reads.
implementation_options with_tuning(implementation_options options);

/// The same, and the sizes in bytes around which the tests probe.
implementation_options with_tuning(implementation_options options,
                                   std::vector<std::size_t> (*boundary_bytes)(const tuning&));

constexpr std::size_t divide_up(std::size_t count, std::size_t size) {
  return (count + size - 1) / size;
}

}  // namespace clgauge::tuned
