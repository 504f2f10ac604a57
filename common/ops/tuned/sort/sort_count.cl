// The first step of a level of the sort that sort_parts.cl describes. It counts each segment's digits,
// and notes the bits in which its keys differ. A work-group counts consecutive tiles in local memory,
// so it seldom has to add its counts to a segment's table. With SINGLE_PASS, the work-group that adds a
// segment's last counts goes on to plan its split.

typedef struct {
  uint counts[RADIX + 1];  // The last is for padding.
  uint differing[2];
#if SINGLE_PASS
  uint is_last;
  plan_memory plan;
#endif
} count_memory;

// Returns the bits in which this work-item's keys differ from `first_key`.
BITS count_tile(__global const BITS* from, uint count, uint shift, BITS first_key,
                __local uint* counts) {
  BITS own[TILE_KEYS];
  load_tile(own, from, count, first_key);
  BITS differing = 0;
  FOR_ROUNDS(TILE_KEYS) {
    atomic_inc(counts + (HAS_KEY(round, count) ? digit_at(own[round], shift) : RADIX));
    differing |= own[round] ^ radix_key(first_key);
  }
  return differing;
}

// Adds up `count` keys of `segment`, from its `tile_offset` on.
void count_keys(part segment, uint count, __local count_memory* memory, SORT_PARAMETERS) {
  FOR_OWNED_DIGITS { memory->counts[digit] = 0; }
  if (get_local_id(0) == 0) memory->counts[RADIX] = memory->differing[0] = memory->differing[1] = 0;
  group_barrier();

  __global const BITS* from = (segment.is_in_spare ? spare : keys) + segment.start;
  const BITS first_key = from[0];
  ulong differing = 0;
  for (uint done = 0; done < count; done += TILE) {
    differing |= count_tile(from + segment.tile_offset + done, min(count - done, (uint)TILE),
                            segment.shift, first_key, memory->counts);
  }
  atomic_or(memory->differing, (uint)differing);
  if (KEY_BITS > 32) atomic_or(memory->differing + 1, (uint)(differing >> 32));
  group_barrier();

  __global split_table* table = table_of(segment, tables);
  FOR_OWNED_DIGITS {
    if (memory->counts[digit] > 0) atomic_add(table->counts + digit, memory->counts[digit]);
  }
  if (get_local_id(0) == 0) {
    for (uint word = 0; word < 2; ++word) atomic_or(table->differing + word, memory->differing[word]);
  }
}

void count_share(uint share, __local count_memory* memory, uint level, SORT_PARAMETERS) {
  // The first list never changes. The others still hold the entries of the previous sort.
  if (level == 0 && share == 0 && get_local_id(0) == 0) {
    for (uint list = 1; list <= LEVELS; ++list) atomic_xchg(lengths + list, 0);
  }
  const uint tiles = lengths[level];
  const uint tiles_in_share = (tiles + get_num_groups(0) - 1) / get_num_groups(0);
  uint entry = share * tiles_in_share;
  const uint last_entry = min(entry + tiles_in_share, tiles);
  while (entry < last_entry) {
    const part segment = lists[level * list_room + entry];
    const uint count =
        min((ulong)segment.count - segment.tile_offset, (last_entry - entry) * (ulong)TILE);
    entry += (count + TILE - 1) / TILE;
    count_keys(segment, count, memory, SORT_ARGUMENTS);
#if SINGLE_PASS
    global_barrier();
    if (get_local_id(0) == 0) {
      device_fence();
      memory->is_last = atomic_add(&table_of(segment, tables)->counted, count) + count == segment.count;
      if (memory->is_last) device_fence();
    }
    global_barrier();
    if (memory->is_last) plan_split(segment, &memory->plan, level, SORT_ARGUMENTS);
#endif
  }
}
