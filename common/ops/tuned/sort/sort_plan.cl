// The second step of a level of the sort that sort_parts.cl describes. From a segment's counts, one
// work-group works out where each digit's keys go, and lists them as new segments or as buckets.
// Neighbouring digits share a bucket if their keys fit. A new segment is split by the highest bits in
// which the old one's keys differ below its digit, so digits that all keys share cost no level.
//
// Keys are moved only if that helps. These are the actions that a plan can ask for:
#define MOVE 0
#define LEAVE 1    // All keys share the digit.
#define REWRITE 2  // They differ in nothing but the digit, so the counts alone give the sorted keys.

typedef struct {
  uint starts[RADIX + 1];   // Where in the segment each digit's keys will begin.
  uint part_counts[RADIX];  // The keys of the new part that begins at each digit, or 0.
  uint first_tiles[RADIX];
  uint differing[2];
  uint scratch[SCAN_SCRATCH];
} plan_memory;

// Joins neighbouring digits for as long as their keys fit one bucket. So a new segment has one digit.
void join_digits(__local plan_memory* memory) {
  uint end = memory->starts[RADIX];
#pragma unroll 15
  for (uint digit = RADIX - 1; digit > 0; --digit) {
    const uint start = memory->starts[digit];
    const bool begins_part = end - memory->starts[digit - 1] > BUCKET;
    memory->part_counts[digit] = begins_part ? end - start : 0;
    end = begins_part ? start : end;
  }
  memory->part_counts[0] = end;
}

void plan_split(part segment, __local plan_memory* memory, uint level, SORT_PARAMETERS) {
  __global split_table* table = table_of(segment, tables);
  __local uint* starts = memory->starts;
  uint below[OWNED_DIGITS];
  FOR_OWNED_DIGITS { below[owned] = atomic_xchg(table->counts + digit, 0); }
  if (get_local_id(0) == 0) {
    for (uint word = 0; word < 2; ++word) {
      memory->differing[word] = atomic_xchg(table->differing + word, 0);
    }
    atomic_xchg(&table->counted, 0);
    starts[RADIX] = segment.count;
  }
  scan_digits(below, memory->scratch);
  FOR_OWNED_DIGITS {
    starts[digit] = below[owned];
    table->next[digit] = segment.start + below[owned];
  }
  group_barrier();

  const BITS differing = (BITS)upsample(memory->differing[1], memory->differing[0]);
  const BITS below_digit = differing & (((BITS)1 << segment.shift) - 1);
  const bool is_finished = below_digit == 0;
  const bool moves = !is_finished && differing != below_digit;
  if (get_local_id(0) == 0) {
    const bool rewrites = is_finished && (differing != 0 || segment.is_in_spare);
    table->action = moves ? MOVE : rewrites ? REWRITE : LEAVE;
    table->first_key = radix_key((segment.is_in_spare ? spare : keys)[segment.start]);
    join_digits(memory);
  }
  group_barrier();

  const ushort shift = max(KEY_BITS - (uint)clz(below_digit), (uint)DIGIT_BITS) - DIGIT_BITS;
  const ushort is_in_spare = segment.is_in_spare != moves;
  FOR_OWNED_DIGITS {
    const uint count = is_finished ? 0 : memory->part_counts[digit];
    if (count > BUCKET) {
      memory->first_tiles[digit] = atomic_add(lengths + level + 1, (count + TILE - 1) / TILE);
    } else if (count > 0) {
      const part bucket = {segment.start + starts[digit], count, 0, segment.shift, is_in_spare};
      lists[LEVELS * list_room + atomic_inc(lengths + LEVELS)] = bucket;
    }
  }
  group_barrier();

  // A new segment may have thousands of tiles, so a whole team lists them.
  for (uint digit = team_id(); digit < RADIX && !is_finished; digit += TEAMS) {
    const uint count = memory->part_counts[digit];
    if (count <= BUCKET) continue;
    __global part* tiles = lists + (level + 1) * list_room + memory->first_tiles[digit];
    for (uint index = lane_id(); index < (count + TILE - 1) / TILE; index += TEAM) {
      const part tile = {segment.start + starts[digit], count, index * TILE, shift, is_in_spare};
      tiles[index] = tile;
    }
  }
  group_barrier();
}
