// A radix sort for GPUs. In each pass a work-group loads one tile of keys, counts its digits, and
// orders it by digit in local memory. The keys of one digit then form a run, which is written to the
// output with coalesced stores.
//
// A run's position depends on all tiles. With SINGLE_PASS this is Adinets and Merrill's Onesweep:
// count_digits makes the histograms of all passes at the start, and each pass is one launch that uses
// look_back.cl. Otherwise a pass launches sort_pass to count, scans the counts, and launches it again.
//
// The host defines ROUNDS, the keys of each work-item. sort.cpp adds up this file's local memory.

#define TILE (GROUP * ROUNDS)
#define OWNED_DIGITS ((RADIX + GROUP - 1) / GROUP)

#if SINGLE_PASS
// Adds the counts of every digit of every pass to `histograms`.
KERNEL count_digits(__global const BITS* keys, uint n, ulong span, __global uint* histograms) {
  __local uint own[PASSES * RADIX];
  for (uint bin = get_local_id(0); bin < PASSES * RADIX; bin += GROUP) own[bin] = 0;
  group_barrier();
  const uint end = min((get_group_id(0) + 1) * span, (ulong)n / WIDTH);
#pragma unroll 2
  for (uint index = get_group_id(0) * span + get_local_id(0); index < end; index += GROUP) {
    bits_lanes loaded;
    loaded.whole = ((__global const bits_vector*)keys)[index];
    UNROLLED for (uint pair = 0; pair < WIDTH * PASSES; ++pair) {
      atomic_inc(&own[pair % PASSES * RADIX + digit_of(loaded.lane[pair / PASSES], pair % PASSES)]);
    }
  }
  for (uint index = n / WIDTH * WIDTH; get_global_id(0) == 0 && index < n; ++index) {
    for (uint pass = 0; pass < PASSES; ++pass) {
      atomic_inc(&own[pass * RADIX + digit_of(keys[index], pass)]);
    }
  }
  group_barrier();
  for (uint bin = get_local_id(0); bin < PASSES * RADIX; bin += GROUP) {
    if (own[bin] > 0) atomic_add(histograms + bin, own[bin]);
  }
}
#endif

// A mask of the lanes of this team that hold the same digit. Without PTX it is collected in `masks`,
// which is all zeros before and after.
uint lanes_with_digit(uint digit, __local uint* masks) {
#if HAS_PTX
  uint lanes = lanes_with_same_bit(digit, 0);
  UNROLLED for (uint bit = 1; bit < 8; ++bit) lanes &= lanes_with_same_bit(digit, bit);
#else
  __local uint* mask = masks + team_id() * RADIX + digit;
  atomic_or(mask, 1u << lane_id());
  group_barrier();
  const uint lanes = *mask;
  group_barrier();
  if (lanes >> lane_id() == 1) *mask = 0;
#endif
  return lanes;
}

// Replaces the values of the digits that this work-item owns by the sums of the digits below.
void scan_digits(uint* values, __local uint* scratch, __local uint* team_totals) {
  uint below = 0;
  UNROLLED for (uint owned = 0; owned < OWNED_DIGITS; ++owned) {
    uint total;
    const uint in_team = team_scan(values[owned], &total, scratch);
    values[owned] = below + in_team + scan_teams(total, &total, team_totals);
    below += total;
    if (OWNED_DIGITS > 1) group_barrier();
  }
}

#define FOR_OWNED_DIGITS                                                                  \
  UNROLLED for (uint owned = 0, digit = get_local_id(0); owned < OWNED_DIGITS; ++owned, \
                digit += GROUP) if (digit < RADIX)

// `digit_sums` holds the histograms with SINGLE_PASS. Else it holds a number for each digit and
// tile: with `only_counts` the count is written there, and otherwise the run's position is read.
KERNEL sort_pass(__global const BITS* restrict from, __global BITS* restrict to, uint n, uint pass,
                  __global uint* digit_sums, __global ulong* statuses, __global uint* tickets,
                  uint launch, int only_counts) {
  __local BITS ordered[TILE];
  __local uint next[TEAMS * RADIX];  // Each team's count of each digit; then its next free slot.
  __local uint shift[RADIX];         // From a digit's slots in `ordered` to its positions in `to`.
  __local uint masks[HAS_PTX ? 1 : TEAMS * RADIX];
  __local uint scratch[TEAM_SCRATCH];
  __local uint team_totals[TEAMS];
  UNROLLED for (uint round = 0; round < RADIX / TEAM; ++round) {
    next[round * GROUP + get_local_id(0)] = 0;
    if (!HAS_PTX) masks[round * GROUP + get_local_id(0)] = 0;
  }
#if SINGLE_PASS
  __local uint claimed;
  const uint tile = claim_tile(tickets, &claimed);
#else
  const uint tile = get_group_id(0);
  group_barrier();
#endif
  const uint count = min(n - tile * TILE, (uint)TILE);
  const uint first = team_id() * TEAM * ROUNDS + lane_id();
  __global const BITS* own_keys = from + tile * TILE + first;
  __local uint* team_next = next + team_id() * RADIX;

  // Padding sorts behind everything, in the last tile, so it moves no real key.
  BITS keys[ROUNDS];
  UNROLLED for (uint round = 0; round < ROUNDS; ++round) {
    keys[round] = first + round * TEAM < count ? own_keys[round * TEAM] : LAST_KEY;
  }
  UNROLLED for (uint round = 0; round < ROUNDS; ++round) {
    atomic_inc(team_next + digit_of(keys[round], pass));
  }
  group_barrier();

  uint totals[OWNED_DIGITS] = {0};
  uint starts[OWNED_DIGITS] = {0};
  FOR_OWNED_DIGITS {
    UNROLLED for (uint team = 0; team < TEAMS; ++team) totals[owned] += next[team * RADIX + digit];
    starts[owned] = totals[owned];
#if SINGLE_PASS
    if (tile > 0) publish_status(statuses + (ulong)tile * RADIX + digit, launch, totals[owned], false);
#else
    if (only_counts) digit_sums[digit * get_num_groups(0) + tile] = totals[owned];
#endif
  }
  if (!SINGLE_PASS && only_counts) return;
  scan_digits(starts, scratch, team_totals);
  FOR_OWNED_DIGITS {
    uint slot = starts[owned];
    UNROLLED for (uint team = 0; team < TEAMS; ++team) {
      const uint in_team = next[team * RADIX + digit];
      next[team * RADIX + digit] = slot;
      slot += in_team;
    }
  }
  group_barrier();

#if SINGLE_PASS
  // The first tile starts each digit's chain at the count of all lower digits, and clears the
  // histogram for the next sort.
  uint origins[OWNED_DIGITS] = {0};
  if (tile == 0) {
    FOR_OWNED_DIGITS { origins[owned] = atomic_xchg(digit_sums + pass * RADIX + digit, 0); }
    scan_digits(origins, scratch, team_totals);
    FOR_OWNED_DIGITS { publish_status(statuses + digit, launch, origins[owned] + totals[owned], true); }
  }
#endif

  UNROLLED for (uint round = 0; round < ROUNDS; ++round) {
    const uint digit = digit_of(keys[round], pass);
    const uint lanes = lanes_with_digit(digit, masks);
    const uint slot = team_next[digit] + popcount(lanes & ((1u << lane_id()) - 1));
    ordered[slot] = keys[round];
    team_barrier();
    if (lanes >> lane_id() == 1) team_next[digit] = slot + 1;
    team_barrier();
  }

  FOR_OWNED_DIGITS {
#if SINGLE_PASS
    const uint run =
        tile == 0 ? origins[owned] : look_back(statuses + digit, RADIX, tile, launch, totals[owned]);
#else
    const uint run = digit_sums[digit * get_num_groups(0) + tile];
#endif
    shift[digit] = run - starts[owned];
  }
  group_barrier();

  UNROLLED for (uint round = 0; round < ROUNDS; ++round) {
    const uint slot = round * GROUP + get_local_id(0);
    const BITS key = ordered[slot];
    if (slot < count) to[shift[digit_of(key, pass)] + slot] = key;
  }
}
