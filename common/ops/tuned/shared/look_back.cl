// Merrill and Garland's decoupled look-back, with which a tile learns the sum of all earlier tiles
// within one launch. Each tile first publishes its own sum as its status. It then adds up the
// statuses of earlier tiles, nearest first, until it meets one that holds a prefix: a sum that
// includes everything before it. Last, it publishes its own prefix.
//
// Each 64-bit word of a status holds 32 bits of the sum beside a tag, which is the launch's number
// and whether the sum is a prefix. So a reader needs no fence, and nothing is cleared between launches.
//
// The host defines LOOK_BACK_LANES, the work-items that look back together: 1, or a warp. It also
// defines STATUS_SPACING, the words from one tile's status to the next.

#if SINGLE_PASS

#define STATUS_WORDS (sizeof(SUM) / 4)

// Tiles are numbered in the order in which they start, so a tile waits only for running ones.
uint claim_tile(__global uint* tickets, __local uint* shared) {
  if (get_local_id(0) == 0) *shared = take_ticket(tickets);
  group_barrier();
  return *shared;
}

// `is_prefix` says that `sum` includes all earlier tiles.
void publish_status(__global ulong* statuses, uint tile, uint launch, SUM sum, bool is_prefix) {
  __global ulong* status = statuses + (ulong)tile * STATUS_SPACING;
  const ulong bits = AS(SUM_BITS, sum);
  for (uint word = 0; word < STATUS_WORDS; ++word) {
    atomic_store_word(status + word, upsample(2 * launch + is_prefix, (uint)(bits >> (32 * word))));
  }
}

// Spins until this launch has written `status`. Returns whether `sum` is a prefix.
bool wait_for_status(__global ulong* status, uint launch, SUM* sum) {
  ulong low;
  ulong high;
  do {
    low = atomic_load_word(status);
    high = STATUS_WORDS == 2 ? atomic_load_word(status + 1) : low;
  } while (low >> 33 != launch || low >> 32 != high >> 32);
  *sum = AS(SUM, (SUM_BITS)upsample((uint)high, (uint)low));
  return (low >> 32) & 1;
}

// Returns the sum of all tiles before `tile`, which must have published `own` already.
SUM look_back(__global ulong* statuses, uint tile, uint launch, SUM own) {
  const uint lane = get_local_id(0) % LOOK_BACK_LANES;
  SUM prefix = 0;
  uint prefixes = 0;
  for (long nearest = (long)tile - 1; prefixes == 0; nearest -= LOOK_BACK_LANES) {
    SUM sum = 0;
    prefixes = nearest < lane ||
               wait_for_status(statuses + (nearest - lane) * STATUS_SPACING, launch, &sum);
#if LOOK_BACK_LANES > 1
    prefixes = team_ballot(prefixes);
    const bool is_past_prefix = (prefixes & ((1u << lane) - 1)) != 0;
    team_scan(is_past_prefix ? 0 : sum, &sum, 0);
#endif
    prefix += sum;
  }
  if (lane == 0) publish_status(statuses, tile, launch, prefix + own, true);
  return prefix;
}

#endif
