// The last step of the sort that sort_parts.cl describes, and the only one for a short array: a
// work-group sorts a bucket in local memory.
//
// One counting sort spreads the keys over as many bins as the bucket has room for keys, in proportion
// to their values. Only the keys within each bin are then out of order. Each work-item sorts a window
// of BUCKET_KEYS consecutive keys in registers, which leaves the bins that straddle two windows. Bins
// are usually tiny, and a second round of windows, shifted by half, finishes those.
// If keys crowd into a bin, the windows are merged instead, until they are longer than that bin.
//
// An odd BUCKET_KEYS keeps the work-items' windows in different banks of local memory.

#define LAST_KEY (~(BITS)0)

typedef struct {
  union {
    // Each bin's count; then its first slot. A lane with no key to count uses a further bin of its
    // own, whose slots lie past the end.
    uint bins[BUCKET + TEAM];
    BITS keys[BUCKET];
  } shared;
  uint least;  // Of the keys' leading words.
  uint greatest;
  uint largest_bin;
  uint scratch[SCAN_SCRATCH];
} bucket_memory;

// Maps the words from `least` to `least + range` to the bins, in order.
typedef struct {
  uint least;
  uint shift;
  uint scale;
} bin_mapping;

bin_mapping bin_mapping_for(uint least, uint range) {
  const uint shift = clz(range | 1);
  return (bin_mapping){least, shift, ((uint)BUCKET << 16) / ((range << shift >> 16) + 1)};
}

uint bin_of(uint word, bin_mapping mapping) {
  return mul_hi((word - mapping.least) << mapping.shift, mapping.scale);
}

// Leaves the keys in local memory in the order of their bins, and then LAST_KEY to fill any window.
// Returns a bound on how many consecutive keys may still be out of order.
uint order_by_bin(__global const BITS* from, uint count, uint shift, __local bucket_memory* memory) {
  __local uint* bins = memory->shared.bins;
  __local uint* own_bins = bins + get_local_id(0) * BUCKET_KEYS;
  const BITS first_key = from[0];
  from += get_local_id(0);
  BITS own[BUCKET_KEYS];
  FOR_ROUNDS(BUCKET_KEYS) own[round] = HAS_KEY(round, count) ? from[round * GROUP] : first_key;
  if (get_local_id(0) == 0) {
    memory->least = UINT_MAX;
    memory->greatest = 0;
    memory->largest_bin = 1;
  }
  global_barrier();  // The sorted keys may replace those just read.
  UNROLLED for (uint each = 0; each < BUCKET_KEYS; ++each) own_bins[each] = 0;
  const uint padding_bin = BUCKET + lane_id();
  if (team_id() == 0) bins[padding_bin] = BUCKET;
  // A key's leading word is the highest 32 bits in which keys may differ.
  const uint below_word = KEY_BITS == 32 ? 0 : max(shift + DIGIT_BITS, 32u) - 32;
  uint least = UINT_MAX;
  uint greatest = 0;
  FOR_ROUNDS(BUCKET_KEYS) {
    own[round] = radix_key(own[round]);
    least = min(least, (uint)(own[round] >> below_word));
    greatest = max(greatest, (uint)(own[round] >> below_word));
  }
  atomic_min(&memory->least, least);
  atomic_max(&memory->greatest, greatest);
  group_barrier();

  const uint range = memory->greatest - memory->least;
  const bin_mapping mapping = bin_mapping_for(memory->least, range);
  uint places[BUCKET_KEYS];  // A key's bin in the low half, and its rank there in the high half.
  FOR_ROUNDS(BUCKET_KEYS) {
    const uint word = (uint)(own[round] >> below_word);
    const uint bin = HAS_KEY(round, count) ? bin_of(word, mapping) : padding_bin;
    places[round] = bin + (atomic_inc(bins + bin) << 16);
  }
  group_barrier();

  uint sum = 0;
  uint largest = 0;
  UNROLLED for (uint each = 0; each < BUCKET_KEYS; ++each) {
    sum += own_bins[each];
    largest = max(largest, own_bins[each]);
  }
  // With a bin for each possible value, the keys of a bin are equal.
  if (below_word > 0 || range >= BUCKET / 2) atomic_max(&memory->largest_bin, largest);
  uint total;
  uint slot = group_scan(sum, &total, memory->scratch);
  UNROLLED for (uint each = 0; each < BUCKET_KEYS; ++each) {
    const uint counted = own_bins[each];
    own_bins[each] = slot;
    slot += counted;
  }
  group_barrier();

  largest = memory->largest_bin;
  uint slots[BUCKET_KEYS];
  FOR_ROUNDS(BUCKET_KEYS) slots[round] = bins[places[round] & 0xFFFF] + (places[round] >> 16);
  group_barrier();
  FOR_ROUNDS(BUCKET_KEYS) {
    if (slots[round] < BUCKET) memory->shared.keys[slots[round]] = own[round];
  }
  const uint padded_count = min(count + BUCKET_KEYS, (uint)BUCKET);
  for (uint index = count + get_local_id(0); index < padded_count; index += GROUP) {
    memory->shared.keys[index] = LAST_KEY;
  }
  group_barrier();
  return largest;
}

// An odd-even transposition sort of BUCKET_KEYS keys. A bin of k keys is in order after k passes.
void sort_window(__local BITS* window, uint largest_bin) {
  BITS own[BUCKET_KEYS];
  UNROLLED for (uint each = 0; each < BUCKET_KEYS; ++each) own[each] = window[each];
#pragma unroll 1
  for (uint passes = 0; passes < min(largest_bin, (uint)BUCKET_KEYS); passes += 2) {
    UNROLLED for (uint parity = 0; parity < 2; ++parity) {
      UNROLLED for (uint left = parity; left + 1 < BUCKET_KEYS; left += 2) {
        const BITS first = own[left];
        const BITS second = own[left + 1];
        own[left] = second < first ? second : first;
        own[left + 1] = second < first ? first : second;
      }
    }
  }
  UNROLLED for (uint each = 0; each < BUCKET_KEYS; ++each) window[each] = own[each];
}

// Sets `own` to the window that lies at `position` once the sorted runs [left, middle) and
// [middle, end) are merged. A binary search, the merge path, finds where in each run its keys begin.
void merge_window(BITS* own, __local const BITS* keys, uint left, uint middle, uint end,
                  uint position) {
  uint low = max(position + middle, end + left) - end;
  uint high = min(position, middle);
  while (low < high) {
    const uint probe = (low + high) / 2;
    if (keys[probe] <= keys[middle + position - probe - 1]) {
      low = probe + 1;
    } else {
      high = probe;
    }
  }
  uint in_left = low;
  uint in_right = middle + position - low;
  BITS left_key = in_left < middle ? keys[in_left] : LAST_KEY;
  BITS right_key = in_right < end ? keys[in_right] : LAST_KEY;
  UNROLLED for (uint each = 0; each < BUCKET_KEYS; ++each) {
    const bool takes_left = left_key <= right_key;
    own[each] = takes_left ? left_key : right_key;
    const uint next = (takes_left ? in_left : in_right) + 1;
    const BITS next_key = next < (takes_left ? middle : end) ? keys[next] : LAST_KEY;
    in_left = takes_left ? next : in_left;
    in_right = takes_left ? in_right : next;
    left_key = takes_left ? next_key : left_key;
    right_key = takes_left ? right_key : next_key;
  }
}

// Merges pairs of sorted runs of `windows` windows each, a power of two. The first pair begins after
// `skipped` windows.
void merge_runs(__local BITS* keys, uint count, uint windows, uint skipped) {
  const uint window = get_local_id(0) + skipped;
  const uint position = window * BUCKET_KEYS;
  const uint left = (skipped + (get_local_id(0) & ~(2 * windows - 1))) * BUCKET_KEYS;
  const uint middle = left + windows * BUCKET_KEYS;
  const uint end = min(middle + windows * BUCKET_KEYS, count);
  // Most windows are far from the one bin that the two runs share.
  const bool changes = position < end && middle < end &&
                       (position < middle ? keys[position + BUCKET_KEYS - 1] > keys[middle]
                                          : keys[position] < keys[middle - 1]);
  BITS own[BUCKET_KEYS] = {0};
  if (changes) merge_window(own, keys, left, middle, end, position);
  group_barrier();
  if (changes) {
    UNROLLED for (uint each = 0; each < BUCKET_KEYS; ++each) keys[position + each] = own[each];
  }
  group_barrier();
}

KERNEL sort_buckets(SORT_PARAMETERS) {
  __local bucket_memory memory;
  __local BITS* sorted = memory.shared.keys;
  const uint buckets = lengths[LEVELS];
  for (uint entry = get_group_id(0); entry < buckets; entry += get_num_groups(0)) {
    const part bucket = lists[LEVELS * list_room + entry];
    __global const BITS* from = (bucket.is_in_spare ? spare : keys) + bucket.start;
    const uint largest_bin = order_by_bin(from, bucket.count, bucket.shift, &memory);
    const bool is_crowded = largest_bin > BUCKET_KEYS / 2 + 1;

    const uint window = get_local_id(0) * BUCKET_KEYS;
    if (largest_bin > 1 && window < bucket.count) sort_window(sorted + window, largest_bin);
    group_barrier();
    if (largest_bin > 1 && !is_crowded && window + BUCKET_KEYS < bucket.count) {
      sort_window(sorted + window + BUCKET_KEYS / 2, largest_bin);
    }
    group_barrier();

    // Once the halves of each run are as long as any bin, one shifted merge of those halves is enough.
    uint windows = 1;
    uint skipped = 0;
    for (bool is_sorted = !is_crowded; !is_sorted;) {
      merge_runs(sorted, bucket.count, windows, skipped);
      is_sorted = skipped > 0 || 2 * windows * BUCKET_KEYS >= bucket.count;
      if (windows * BUCKET_KEYS >= largest_bin) {
        skipped = windows;
      } else {
        windows *= 2;
      }
    }

    __global BITS* to = keys + bucket.start;
#pragma unroll 4
    for (uint slot = get_local_id(0); slot < bucket.count; slot += GROUP) {
      to[slot] = original_key(sorted[slot]);
    }
  }
}
