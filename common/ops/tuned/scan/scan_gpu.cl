// A scan for GPUs. Each work-group scans one tile, which it holds in registers. A team takes ROUNDS
// rows of TEAM consecutive vectors, so that its loads coalesce. The tile's total is found first, since
// later tiles may be waiting for it. Each team then scans its rows one by one, and the sum of all
// earlier tiles is added as the results are stored.
//
// With SINGLE_PASS that sum comes from look_back.cl, and the input is read once. Otherwise there are
// three launches: scan_tiles with `only_totals` writes each tile's total, scan_totals scans those,
// and scan_tiles runs again to write the output. scan.cpp adds up this file's local memory.

#define TILE_VECTORS (GROUP * ROUNDS)

// Consecutive stores are fastest where they fill whole cache lines.
#define CACHE_LINE (128 / (uint)sizeof(REAL))

SUM vector_weight(real_vector vector) {
  real_lanes lanes;
  lanes.whole = vector;
  SUM sum = weight(lanes.lane[0]);
  UNROLLED for (int lane = 1; lane < WIDTH; ++lane) sum += weight(lanes.lane[lane]);
  return sum;
}

KERNEL scan_tiles(__global const REAL* restrict x, __global REAL* restrict y, ulong n,
                  __global ulong* kept_count, __global ulong* tile_sums, __global uint* tickets,
                  uint launch, int only_totals) {
  __local SUM scratch[TEAM_SCRATCH];
  __local SUM team_totals[TEAMS];
  __local SUM tile_prefix;
#if JOB == COPY_POSITIVE
  // The kept elements are packed here first, so that the writes to y are contiguous.
  __local REAL packed[TILE_VECTORS * WIDTH];
#endif
#if SINGLE_PASS
  __local uint claimed;
  const uint tile = claim_tile(tickets, &claimed);
#else
  const uint tile = get_group_id(0);
#endif
  const bool is_whole = ((ulong)tile + 1) * TILE_VECTORS * WIDTH <= n;
  const ulong first = (ulong)tile * TILE_VECTORS + team_id() * TEAM * ROUNDS + lane_id();

  real_lanes data[ROUNDS];
  if (is_whole) {
    UNROLLED for (int round = 0; round < ROUNDS; ++round) {
      data[round].whole = ((__global const real_vector*)x)[first + round * TEAM];
    }
  } else {
    UNROLLED for (int round = 0; round < ROUNDS; ++round) {
      data[round].whole = gather(x, 0, 1, first + round * TEAM, n, 0);
    }
  }

  SUM own = 0;
  UNROLLED for (int round = 0; round < ROUNDS; ++round) own += vector_weight(data[round].whole);
  SUM total;
  team_scan(own, &total, scratch);
  SUM before_row = scan_teams(total, &total, team_totals);
#if SINGLE_PASS
  if (get_local_id(0) == 0) publish_status(tile_sums, tile, launch, total, tile == 0);
#else
  if (get_local_id(0) == 0) {
    __global SUM* sum = (__global SUM*)tile_sums + tile;
    tile_prefix = get_num_groups(0) == 1 ? 0 : *sum;
    if (only_totals) *sum = total;
  }
  if (only_totals) return;
#endif

  UNROLLED for (int round = 0; round < ROUNDS; ++round) {
    SUM row_total;
    SUM running = before_row + team_scan(vector_weight(data[round].whole), &row_total, scratch);
    before_row += row_total;
    UNROLLED for (int lane = 0; lane < WIDTH; ++lane) {
      const REAL value = data[round].lane[lane];
#if JOB == COPY_POSITIVE
      if (IS_KEPT(value)) packed[running] = value;
#else
      data[round].lane[lane] = JOB == INCLUSIVE_SUMS ? running + value : running;
#endif
      running += weight(value);
    }
  }

#if SINGLE_PASS
  // As late as possible, when most earlier tiles have published their sums.
  if (get_local_id(0) < LOOK_BACK_LANES) {
    const SUM prefix = look_back(tile_sums, tile, launch, total);
    if (get_local_id(0) == 0) tile_prefix = prefix;
  }
#endif
  group_barrier();

#if JOB == COPY_POSITIVE
  __global REAL* out = y + tile_prefix;
  for (int index = get_local_id(0) - tile_prefix % CACHE_LINE; index < (int)total; index += GROUP) {
    if (index >= 0) out[index] = packed[index];
  }
  if (get_local_id(0) == 0 && tile == get_num_groups(0) - 1) *kept_count = tile_prefix + total;
#else
  UNROLLED for (int round = 0; round < ROUNDS; ++round) {
    const real_vector sums = tile_prefix + data[round].whole;
    if (is_whole) {
      ((__global real_vector*)y)[first + round * TEAM] = sums;
    } else {
      store_part(y, first + round * TEAM, n, sums);
    }
  }
#endif
}

#if !SINGLE_PASS
// One work-group turns the tiles' totals into the sums before each.
KERNEL scan_totals(__global SUM* sums, uint count) {
  __local SUM scratch[TEAM_SCRATCH];
  __local SUM team_totals[TEAMS];
  const uint share = (count + GROUP - 1) / GROUP;
  const uint first = get_local_id(0) * share;
  const uint last = min(first + share, count);
  SUM own = 0;
  for (uint index = first; index < last; ++index) own += sums[index];
  SUM total;
  SUM running = team_scan(own, &total, scratch);
  running += scan_teams(total, &total, team_totals);
  for (uint index = first; index < last; ++index) {
    const SUM earlier = running;
    running += sums[index];
    sums[index] = earlier;
  }
}
#endif
