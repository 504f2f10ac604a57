// Tiles of one launch hand their sums on (Merrill and Garland's decoupled look-back). The host
// defines LOOK_LANES, the work-items that look back together for one sum: 1, or a warp.
//
// A status is one word for each 32 bits of a sum, which it carries beside a tag. So a reader needs
// no fence, and since tags hold the launch's number, nothing needs clearing between launches.

#if SINGLE_PASS

#define STATUS_WORDS (sizeof(SUM) / 4)

// Numbered in the order of starting, so that a tile waits only for tiles that are running.
uint claim_tile(__global uint* tickets, __local uint* shared) {
  if (get_local_id(0) == 0) *shared = take_ticket(tickets);
  group_barrier();
  return *shared;
}

// `is_prefix` says that `sum` includes all earlier tiles.
void announce(__global ulong* status, uint launch, SUM sum, bool is_prefix) {
  const ulong bits = AS(SUM_BITS, sum);
  for (uint word = 0; word < STATUS_WORDS; ++word) {
    publish(status + word, upsample(2 * launch + is_prefix, (uint)(bits >> (32 * word))));
  }
}

// Returns whether `sum` is a prefix.
bool await(__global ulong* status, uint launch, SUM* sum) {
  ulong low;
  ulong high;
  do {
    low = observe(status);
    high = STATUS_WORDS == 2 ? observe(status + 1) : low;
  } while (low >> 33 != launch || low >> 32 != high >> 32);
  *sum = AS(SUM, (SUM_BITS)upsample((uint)high, (uint)low));
  return (low >> 32) & 1;
}

// The sum of all tiles before `tile`, which must have announced `own` already. Tile t's status is
// number t * stride.
SUM look_back(__global ulong* statuses, uint stride, uint tile, uint launch, SUM own) {
  const uint lane = get_local_id(0) % LOOK_LANES;
  SUM prefix = 0;
  uint prefixes = 0;
  for (long nearest = (long)tile - 1; prefixes == 0; nearest -= LOOK_LANES) {
    SUM sum = 0;
    prefixes = nearest < lane ||
               await(statuses + (nearest - lane) * stride * STATUS_WORDS, launch, &sum);
#if LOOK_LANES > 1
    prefixes = team_ballot(prefixes);
    const bool is_past_prefix = (prefixes & ((1u << lane) - 1)) != 0;
    team_scan(is_past_prefix ? 0 : sum, &sum, 0);
#endif
    prefix += sum;
  }
  if (lane == 0) announce(statuses + (ulong)tile * stride * STATUS_WORDS, launch, prefix + own, true);
  return prefix;
}

#endif
