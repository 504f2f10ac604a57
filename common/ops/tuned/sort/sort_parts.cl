// The sort for GPUs is a most-significant-digit radix sort, after Stehle and Jacobsen's hybrid sort.
// It works on parts of the array, each of which holds the right keys but not yet in order:
//
//   A segment is too long for local memory. At first the whole array is one. Each level of the sort
//   splits all segments by a digit, in three steps: sort_count.cl, sort_plan.cl and sort_move.cl.
//   A bucket fits local memory. The last launch sorts each one there (sort_bucket.cl).
//
// So 2^28 random keys are moved three times, whether they have four digits or eight. No step need be
// stable, which lets atomic counters hand out the positions.
//
// How the keys split is known only on the device, so the work is passed on in lists there: one list of
// tiles for each level, and then one of buckets.
//
// The host defines TILE_KEYS and BUCKET_KEYS: what each work-item holds of a tile and of a bucket.

#define LEVELS (KEY_BITS / DIGIT_BITS)
#define TILE (GROUP * TILE_KEYS)
#define BUCKET (GROUP * BUCKET_KEYS)

// An entry of a list: a bucket, or one tile of a segment. A segment's tiles follow each other.
typedef struct {
  uint start;
  uint count;
  uint tile_offset;    // Where in the segment this tile begins.
  ushort shift;        // Where the highest digit in which its keys may differ begins.
  ushort is_in_spare;  // Each split moves the keys to the other of two buffers.
} part;

// What the work-groups that split one segment share.
typedef struct {
  // Gathered by count_keys. plan_split leaves them zero for the next level.
  uint counts[RADIX];
  uint differing[2];  // The low and high word of a mask of the bits in which keys differ.
  uint counted;

  // Set by plan_split.
  uint action;
  ulong first_key;
  uint next[RADIX];  // The next free position for each digit.
} split_table;

// The host writes the first parts and allocates the tables, so it must lay both out alike. OpenCL C
// has no static_assert, but an array cannot have a negative length.
typedef char part_is_as_on_host[sizeof(part) == PART_BYTES ? 1 : -1];
typedef char table_is_as_on_host[sizeof(split_table) == TABLE_BYTES ? 1 : -1];
#ifdef __clang__
#define IS_AS_ON_HOST(member) (__builtin_offsetof(part, member) == PART_AT_##member)
typedef char members_are_as_on_host[IS_AS_ON_HOST(count) && IS_AS_ON_HOST(tile_offset) &&
                                    IS_AS_ON_HOST(shift) ? 1 : -1];
#endif

// Every kernel takes these. List l starts at lists[l * list_room] and has lengths[l] entries.
#define SORT_PARAMETERS                                                            \
  __global BITS *keys, __global BITS *spare, __global part *lists, uint list_room, \
      __global uint *lengths, __global split_table *tables
#define SORT_ARGUMENTS keys, spare, lists, list_room, lengths, tables

// Segments do not overlap and are longer than a bucket, so no two of a level get the same table.
__global split_table* table_of(part segment, __global split_table* tables) {
  return tables + segment.start / BUCKET;
}

// In round r a work-item has key r * GROUP + get_local_id(0). This says whether that is one of the
// first `count`. Only a constant differs between rounds, or a compiler keeps each index in a register.
#define HAS_KEY(round, count) ((int)((round) * GROUP) < (int)(count) - (int)get_local_id(0))

#define FOR_ROUNDS(rounds) UNROLLED for (uint round = 0; round < (rounds); ++round)

// Returns the sum of `own` over the work-items before this one, and sets `total` to that over all.
// `scratch` has SCAN_SCRATCH words, and is in use until the next barrier.
#define SCAN_SCRATCH (TEAM_SCRATCH + TEAMS)
uint group_scan(uint own, uint* total, __local uint* scratch) {
  const uint in_team = team_scan(own, total, scratch);
  return in_team + scan_teams(*total, total, scratch + TEAM_SCRATCH);
}

// Each work-item looks after OWNED_DIGITS consecutive digits.
#define OWNED_DIGITS ((RADIX + GROUP - 1) / GROUP)
#define FOR_OWNED_DIGITS                                                                      \
  UNROLLED for (uint owned = 0, digit = get_local_id(0) * OWNED_DIGITS; owned < OWNED_DIGITS; \
                ++owned, ++digit) if (digit < RADIX)

// Replaces the counts of this work-item's digits by the sums of the counts of all lower digits.
void scan_digits(uint* counts, __local uint* scratch) {
  uint own = 0;
  FOR_OWNED_DIGITS { own += counts[owned]; }
  uint total;
  uint below = group_scan(own, &total, scratch);
  FOR_OWNED_DIGITS {
    const uint count = counts[owned];
    counts[owned] = below;
    below += count;
  }
}

// Loads this work-item's share of the `count` keys at `from`, as radix keys, and pads it with `pad`.
void load_tile(BITS* own, __global const BITS* from, uint count, BITS pad) {
  from += get_local_id(0);
  FOR_ROUNDS(TILE_KEYS) own[round] = HAS_KEY(round, count) ? from[round * GROUP] : pad;
  FOR_ROUNDS(TILE_KEYS) own[round] = radix_key(own[round]);
}
