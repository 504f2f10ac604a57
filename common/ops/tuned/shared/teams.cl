// Prefix sums across a work-group, in two levels. A work-group is divided into teams of TEAM
// work-items, the lanes. A team is a warp on NVIDIA's GPUs, and scans with shuffles. OpenCL C 1.2 has
// no sub-groups, so elsewhere a team scans through local memory. The teams' totals are then scanned
// in local memory. These functions hold barriers, so every work-item must reach each call.
//
// The host defines TEAM, SUM as the type that is summed, and SUM_BITS as the unsigned type of its size.

#define TEAMS (GROUP / TEAM)

uint lane_id(void) { return get_local_id(0) % TEAM; }
uint team_id(void) { return get_local_id(0) / TEAM; }

// What team_scan needs in local memory, in SUMs.
#define TEAM_SCRATCH (HAS_PTX ? 1 : GROUP)

#if HAS_PTX
SUM shuffle_sum(SUM value, uint lane) {
  return AS(SUM, (SUM_BITS)shuffle_bits(AS(SUM_BITS, value), sizeof(SUM), lane));
}
#endif

// Returns the sum of the lanes before this one, and sets `total` to the sum of all lanes.
SUM team_scan(SUM own, SUM* total, __local SUM* scratch) {
  const uint lane = lane_id();
#if HAS_PTX
  UNROLLED for (uint gap = 1; gap < TEAM; gap *= 2) {
    const SUM earlier = shuffle_sum(own, lane - gap);
    if (lane >= gap) own += earlier;
  }
  *total = shuffle_sum(own, TEAM - 1);
  const SUM before = shuffle_sum(own, lane - 1);
  return lane == 0 ? 0 : before;
#else
  scratch[get_local_id(0)] = own;
  group_barrier();
  SUM before = 0;
  *total = 0;
  for (uint other = 0; other < TEAM; ++other) {
    if (other == lane) before = *total;
    *total += scratch[team_id() * TEAM + other];
  }
  group_barrier();
  return before;
#endif
}

// Returns the sum of the teams before this one, and sets `total` to the sum of all teams.
// `team_totals` is in use until the next barrier.
SUM scan_teams(SUM team_total, SUM* total, __local SUM* team_totals) {
  if (lane_id() == 0) team_totals[team_id()] = team_total;
  group_barrier();
  SUM before = 0;
  *total = 0;
  UNROLLED for (uint other = 0; other < TEAMS; ++other) {
    if (other == team_id()) before = *total;
    *total += team_totals[other];
  }
  return before;
}
