// The third step of a level of the sort that sort_parts.cl describes, which does what the plans say.
// To move a tile, a work-group orders it by digit in local memory. The keys of one digit then form a
// run, which reserves its place with one atomic addition and is written with coalesced stores.

// Atomic additions to one counter take turns, so each digit has several, for neighbouring lanes.
#define COUNTERS 4

typedef struct {
  // Counts; then the next free slots of `ordered`. A lane with no key to count uses a further
  // counter of its own, whose slots lie past the end.
  uint slots[RADIX * COUNTERS + TEAM] __attribute__((aligned(16)));
  BITS ordered[TILE];
  uint offsets[RADIX];  // From a digit's slots in `ordered` to its positions in the output.
  uint scratch[SCAN_SCRATCH];
} move_memory;

void move_tile(__global const BITS* from, __global BITS* to, uint count, uint shift,
               __global uint* next, __local move_memory* memory) {
  BITS own[TILE_KEYS];
  load_tile(own, from, count, 0);
  FOR_OWNED_DIGITS {
    UNROLLED for (uint each = 0; each < COUNTERS; ++each) memory->slots[digit * COUNTERS + each] = 0;
  }
  const uint padding_counter = RADIX * COUNTERS + lane_id();
  if (team_id() == 0) memory->slots[padding_counter] = TILE;
  group_barrier();
  uint counters[TILE_KEYS];
  FOR_ROUNDS(TILE_KEYS) {
    const uint counter = digit_at(own[round], shift) * COUNTERS + (uint)get_local_id(0) % COUNTERS;
    counters[round] = HAS_KEY(round, count) ? counter : padding_counter;
    atomic_inc(memory->slots + counters[round]);
  }
  group_barrier();

  uint starts[OWNED_DIGITS];
  uint runs[OWNED_DIGITS];
  FOR_OWNED_DIGITS {
    starts[owned] = 0;
    UNROLLED for (uint each = 0; each < COUNTERS; ++each) {
      starts[owned] += memory->slots[digit * COUNTERS + each];
    }
    runs[owned] = starts[owned] == 0 ? 0 : atomic_add(next + digit, starts[owned]);
  }
  scan_digits(starts, memory->scratch);
  FOR_OWNED_DIGITS {
    uint slot = starts[owned];
    UNROLLED for (uint each = 0; each < COUNTERS; ++each) {
      const uint counted = memory->slots[digit * COUNTERS + each];
      memory->slots[digit * COUNTERS + each] = slot;
      slot += counted;
    }
  }
  group_barrier();

  FOR_ROUNDS(TILE_KEYS) {
    const uint slot = atomic_inc(memory->slots + counters[round]);
    if (slot < TILE) memory->ordered[slot] = own[round];
  }
  FOR_OWNED_DIGITS { memory->offsets[digit] = runs[owned] - starts[owned]; }
  group_barrier();

#pragma unroll 4
  for (uint slot = get_local_id(0); slot < count; slot += GROUP) {
    const BITS key = memory->ordered[slot];
    to[memory->offsets[digit_at(key, shift)] + slot] = original_key(key);
  }
}

// Writes the `count` sorted keys from position `first` on. Nothing has advanced `table->next`.
void rewrite_tile(__global BITS* keys, uint first, uint count, uint shift,
                  __global const split_table* table) {
  const BITS shared_bits = (BITS)table->first_key & ~((BITS)(RADIX - 1) << shift);
  uint digit = 0;
  uint digit_end = 0;
  for (uint position = first + get_local_id(0); position < first + count; position += GROUP) {
    if (position >= digit_end) {
      digit = 0;
      for (uint step = RADIX / 2; step > 0; step /= 2) {
        if (table->next[digit + step] <= position) digit += step;
      }
      digit_end = digit == RADIX - 1 ? UINT_MAX : table->next[digit + 1];
    }
    keys[position] = original_key(shared_bits | (BITS)digit << shift);
  }
}

void move_share(uint share, __local move_memory* memory, uint level, SORT_PARAMETERS) {
  const uint tiles = lengths[level];
  for (uint entry = share; entry < tiles; entry += get_num_groups(0)) {
    const part tile = lists[level * list_room + entry];
    __global split_table* table = table_of(tile, tables);
    const uint action = table->action;
    const uint first = tile.start + tile.tile_offset;
    const uint count = min(tile.count - tile.tile_offset, (uint)TILE);
    if (action == REWRITE) rewrite_tile(keys, first, count, tile.shift, table);
    if (action == MOVE) {
      move_tile((tile.is_in_spare ? spare : keys) + first, tile.is_in_spare ? keys : spare, count,
                tile.shift, table->next, memory);
    }
  }
}
