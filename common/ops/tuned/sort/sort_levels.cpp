// The host's side of the sort that sort_parts.cl describes.

#include <fmt/format.h>

#include "ops/tuned/shared/teams.hpp"
#include "ops/tuned/sort/sort.hpp"
#include "sort_bucket.cl.hpp"
#include "sort_count.cl.hpp"
#include "sort_levels.cl.hpp"
#include "sort_move.cl.hpp"
#include "sort_parts.cl.hpp"
#include "sort_plan.cl.hpp"
#include "teams.cl.hpp"

namespace clgauge::tuned {
namespace {

/// As in sort_parts.cl, which does not compile if these differ from its own.
struct sort_part {
  cl_uint start;
  cl_uint count;
  cl_uint tile_offset;
  cl_ushort shift;
  cl_ushort is_in_spare;
};
constexpr std::size_t split_table_bytes = (2 * radix + 6) * sizeof(cl_uint);

/// sort_bucket.cl counts up to twice a bucket's keys in 16 bits.
constexpr std::size_t largest_bucket = (1 << 15) - 1;

/// How far the lists and tables can grow, whatever the keys are.
struct sort_limits {
  sort_limits(const row& row, const tuning& chosen)
      : levels(row.type->size),
        tile(chosen.sort.bytes() / row.type->size),
        segments(row.n / (chosen.sort_bucket() + 1)),
        tiles(segments == 0 ? 0 : row.n / tile + segments),
        // Any two neighbouring parts that one split makes are too long for a bucket together.
        buckets(1 + 3 * segments * levels) {}

  std::size_t levels;
  std::size_t tile;      ///< In keys.
  std::size_t segments;  ///< In one level. None, if the whole array is one bucket.
  std::size_t tiles;     ///< In one level.
  std::size_t buckets;
};

std::size_t most_groups(const tuning& chosen) {
  return std::min<std::size_t>(chosen.sort_groups_per_unit, UINT32_MAX) * chosen.compute_units;
}

/// A work-group takes as many tiles as it must, so any count is right. Starting a share takes about
/// as long as a tile, so each gets several, and whole waves of work-groups keep all units busy.
std::size_t level_groups(const row& row, const tuning& chosen, const sort_limits& most) {
  constexpr std::size_t tiles_in_share = 4;
  const std::size_t wave = 2 * chosen.compute_units;
  const std::size_t waves = divide_up(row.n, wave * tiles_in_share * most.tile);
  return std::min({most.tiles, waves * wave, most_groups(chosen)});
}

program levels_program(const row& row, const tuning& chosen) {
  if (chosen.sort_bucket() > largest_bucket) {
    throw does_not_fit(
        fmt::format("sort.group times bucket_keys must be at most {}", largest_bucket));
  }
  program built = sort_program(row, chosen,
                               {teams_cl, sort_parts_cl, sort_plan_cl, sort_count_cl, sort_move_cl,
                                sort_levels_cl, sort_bucket_cl});
  built.define("TILE_KEYS", chosen.sort.item_bytes / row.type->size)
      .define("BUCKET_KEYS", chosen.bucket_keys)
      .define("TABLE_BYTES", split_table_bytes)
      .define("PART_BYTES", sizeof(sort_part))
      .define("PART_AT_count", offsetof(sort_part, count))
      .define("PART_AT_tile_offset", offsetof(sort_part, tile_offset))
      .define("PART_AT_shift", offsetof(sort_part, shift));
  const std::size_t team = std::min<std::size_t>(32, chosen.sort.group);
  define_teams(built, chosen, chosen.sort.group, team, type_of<uint32_t>());
  // Beside a tile lie five words for each digit. Either kernel has a counter for each lane.
  return built.add_local_memory(std::max(chosen.sort.bytes() + 5 * radix * sizeof(cl_uint),
                                         chosen.sort_bucket() * row.type->size) +
                                team * sizeof(cl_uint));
}

/// Lists the whole array: as the tiles of the first level, or as the one bucket.
void list_whole_array(const row& row, const sort_limits& most, const compute::buffer& lists,
                      const compute::buffer& lengths) {
  const bool is_bucket = most.segments == 0;
  std::vector<sort_part> parts;
  for (std::size_t offset = 0; offset < row.n; offset += is_bucket ? row.n : most.tile) {
    parts.push_back({0, static_cast<cl_uint>(row.n), static_cast<cl_uint>(offset),
                     static_cast<cl_ushort>(8 * (most.levels - 1)), 0});
  }
  if (parts.empty()) return;
  const auto length = static_cast<cl_uint>(parts.size());
  compute::command_queue& queue = row.device->queue();
  // Without tiles, the list of buckets starts at 0 too.
  queue.enqueue_write_buffer(lists, 0, length * sizeof(sort_part), parts.data());
  queue.enqueue_write_buffer(lengths, is_bucket ? most.levels * sizeof length : 0, sizeof length,
                             &length);
}

}  // namespace

call sort_in_levels(const row& row, const tuning& chosen, const compute::buffer& keys) {
  const program built = levels_program(row, chosen);
  const sort_limits most(row, chosen);
  const std::size_t list_bytes = (most.levels * most.tiles + most.buckets) * sizeof(sort_part);
  const std::size_t table_bytes = row.n / chosen.sort_bucket() * split_table_bytes;
  if (std::max(list_bytes, table_bytes) > row.device->info().max_memory_alloc_size()) {
    throw does_not_fit("buckets this small need lists past the device's allocation limit");
  }
  const compute::buffer spare =
      most.segments == 0 ? keys : compute::buffer(row.device->context(), row.n * row.type->size);
  const compute::buffer lists = zeroed_buffer(row, list_bytes);
  const compute::buffer lengths = zeroed_buffer(row, (most.levels + 1) * sizeof(cl_uint));
  const compute::buffer tables = zeroed_buffer(row, table_bytes);
  list_whole_array(row, most, lists, lengths);

  const auto launch = [&](const char* name, std::size_t groups, const auto&... more) -> call {
    return built.launch(name, groups)
        .arguments(keys, spare, lists, static_cast<cl_uint>(most.tiles), lengths, tables, more...);
  };
  const std::size_t groups = level_groups(row, chosen, most);
  std::vector<call> launches;
  if (most.segments > 0 && chosen.strategy == strategy::gpu_single_pass) {
    launches.push_back(launch("split_levels", groups, zeroed_buffer(row, sizeof(cl_ulong2))));
  } else if (most.segments > 0) {
    for (cl_uint level = 0; level < most.levels; ++level) {
      for (const char* step : {"count_digits", "plan_splits", "move_tiles"}) {
        launches.push_back(launch(step, groups, level));
      }
    }
  }
  // Buckets are about half full at worst. They take unequal times, which more work-groups even out.
  launches.push_back(
      launch("sort_buckets", std::min(1 + 2 * most.segments, 2 * most_groups(chosen))));
  return sequence(launches);
}

}  // namespace clgauge::tuned
