// Prefix sums across a work-group, which is made of teams of TEAM work-items. Every work-item must
// reach each call. The host defines TEAM, and SUM as the type that is summed, with SUM_BITS.

#define TEAMS (GROUP / TEAM)

uint lane_id(void) { return get_local_id(0) % TEAM; }
uint team_id(void) { return get_local_id(0) / TEAM; }

// What team_scan needs in local memory, in SUMs.
#define TEAM_SCRATCH (HAS_PTX ? 1 : GROUP)

#if HAS_PTX
SUM sum_of_lane(SUM value, uint lane) {
  return AS(SUM, (SUM_BITS)bits_of_lane(AS(SUM_BITS, value), sizeof(SUM), lane));
}
#endif

// The sum of the lanes before this one, and in `total` that of all.
SUM team_scan(SUM own, SUM* total, __local SUM* scratch) {
  const uint lane = lane_id();
#if HAS_PTX
  UNROLLED for (uint gap = 1; gap < TEAM; gap *= 2) {
    const SUM earlier = sum_of_lane(own, lane - gap);
    if (lane >= gap) own += earlier;
  }
  *total = sum_of_lane(own, TEAM - 1);
  const SUM before = sum_of_lane(own, lane - 1);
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

// The sum of the teams before this one, and in `total` that of all. `team_totals` is in use until
// the next barrier.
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
