// A scan for GPUs. Each work-group scans one tile, which it holds in registers. A team takes ROUNDS
// rows of TEAM consecutive vectors, so that its loads coalesce, and scans them row by row. The teams'
// totals are scanned next, and the sum of all earlier tiles is added as the results are stored.
//
// With SINGLE_PASS that sum comes from look_back.cl, and the input is read once. Otherwise there are
// three launches: scan_tiles with `only_totals` writes each tile's total, scan_totals scans those,
// and scan_tiles runs again to write the output. scan.cpp adds up this file's local memory.

#define TILE_VECTORS (GROUP * ROUNDS)

KERNEL scan_tiles(__global const REAL* restrict x, __global REAL* restrict y, ulong n,
                  __global ulong* kept_count, __global ulong* tile_sums, __global uint* tickets,
                  uint launch, int only_totals) {
  __local SUM scratch[TEAM_SCRATCH];
  __local SUM team_totals[TEAMS];
  __local SUM tile_prefix;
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

  SUM before[ROUNDS];
  SUM team_total = 0;
  UNROLLED for (int round = 0; round < ROUNDS; ++round) {
    SUM own = 0;
    UNROLLED for (int lane = 0; lane < WIDTH; ++lane) own += weight(data[round].lane[lane]);
    SUM round_total;
    before[round] = team_total + team_scan(own, &round_total, scratch);
    team_total += round_total;
  }
  SUM total;
  const SUM team_prefix = scan_teams(team_total, &total, team_totals);

#if SINGLE_PASS
  if (get_local_id(0) == 0) publish_status(tile_sums + tile * STATUS_WORDS, launch, total, tile == 0);
  if (get_local_id(0) < LOOK_BACK_LANES) {
    const SUM prefix = look_back(tile_sums, 1, tile, launch, total);
    if (get_local_id(0) == 0) tile_prefix = prefix;
  }
#else
  if (get_local_id(0) == 0) {
    __global SUM* sum = (__global SUM*)tile_sums + tile;
    tile_prefix = get_num_groups(0) == 1 ? 0 : *sum;
    if (only_totals) *sum = total;
  }
#endif

#if JOB == COPY_POSITIVE
  // Packed in local memory first, so that the writes to y are contiguous.
  __local REAL packed[TILE_VECTORS * WIDTH];
  UNROLLED for (int round = 0; round < ROUNDS; ++round) {
    SUM position = team_prefix + before[round];
    UNROLLED for (int lane = 0; lane < WIDTH; ++lane) {
      if (IS_KEPT(data[round].lane[lane])) packed[position++] = data[round].lane[lane];
    }
  }
  group_barrier();
  if (only_totals) return;
  __global REAL* out = y + tile_prefix;
  for (uint index = get_local_id(0); index < total; index += GROUP) out[index] = packed[index];
  if (get_local_id(0) == 0 && tile == get_num_groups(0) - 1) *kept_count = tile_prefix + total;
#else
  group_barrier();
  if (only_totals) return;
  UNROLLED for (int round = 0; round < ROUNDS; ++round) {
    SUM running = tile_prefix + team_prefix + before[round];
    real_lanes sums;
    UNROLLED for (int lane = 0; lane < WIDTH; ++lane) {
      const SUM earlier = running;
      running += data[round].lane[lane];
      sums.lane[lane] = JOB == INCLUSIVE_SUMS ? running : earlier;
    }
    if (is_whole) {
      ((__global real_vector*)y)[first + round * TEAM] = sums.whole;
    } else {
      store_part(y, first + round * TEAM, n, sums.whole);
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
