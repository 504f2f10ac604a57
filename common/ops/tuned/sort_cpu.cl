// Each work-item counts, and then moves, the digits of one contiguous chunk.

uint chunk_start(uint n, uint chunk) { return (ulong)n * chunk / get_global_size(0); }

void count_chunk(__global const BITS* keys, uint n, uint place, __global uint* counts) {
  // Four sets, so that a run of equal digits does not wait on one counter.
  uint own[4][RADIX] = {{0}};
  const uint chunk = get_global_id(0);
  const ulong last = chunk_start(n, chunk + 1);
  ulong index = chunk_start(n, chunk);
  for (; index + 4 <= last; index += 4) {
#pragma unroll
    for (int set = 0; set < 4; ++set) ++own[set][digit_of(keys[index + set], place)];
  }
  for (; index < last; ++index) ++own[0][digit_of(keys[index], place)];
  for (uint digit = 0; digit < RADIX; ++digit) {
    counts[chunk * RADIX + digit] = own[0][digit] + own[1][digit] + own[2][digit] + own[3][digit];
  }
}

// Keys gather by digit until they fill a run of whole cache lines. Else 256 streams of single
// writes would evict each other.
#define RUN_VECTORS 2
#define RUN (RUN_VECTORS * WIDTH)

typedef union {
  bits_vector whole[RUN_VECTORS];
  BITS key[RUN];
} run;

void move_chunk(__global const BITS* from, __global BITS* to, uint n, uint place,
                __global const uint* counts) {
  const uint chunk = get_global_id(0);
  uint start[RADIX];
  uint next[RADIX];
  uint before = 0;
  for (uint digit = 0; digit < RADIX; ++digit) {
    for (uint other = 0; other < get_global_size(0); ++other) {
      if (other == chunk) start[digit] = next[digit] = before;
      before += counts[other * RADIX + digit];
    }
  }

  run runs[RADIX];
  const ulong last = chunk_start(n, chunk + 1);
#pragma unroll 2
  for (ulong index = chunk_start(n, chunk); index < last; ++index) {
    const BITS key = from[index];
    const uint digit = digit_of(key, place);
    const uint at = next[digit]++;
    runs[digit].key[at % RUN] = key;
    if (at % RUN != RUN - 1) continue;
    const uint first = at - (RUN - 1);
    if (first >= start[digit]) {
#pragma unroll
      for (int part = 0; part < RUN_VECTORS; ++part) {
        store_vector(runs[digit].whole[part], (__global bits_vector*)(to + first) + part);
      }
    } else {
      for (uint own = start[digit]; own <= at; ++own) to[own] = runs[digit].key[own % RUN];
    }
  }
  for (uint digit = 0; digit < RADIX; ++digit) {
    for (uint own = max(start[digit], next[digit] / RUN * RUN); own < next[digit]; ++own) {
      to[own] = runs[digit].key[own % RUN];
    }
  }
  finish_stores();
}

// Step 2p counts place p, and step 2p + 1 moves by it. Only a lone work-item may take several steps
// in one launch.
KERNEL sort_steps(__global BITS* keys, __global BITS* spare, uint n, __global uint* counts,
                  uint first_step, uint last_step) {
  for (uint step = first_step; step < last_step; ++step) {
    const uint place = step / 2;
    __global BITS* from = place % 2 == 0 ? keys : spare;
    if (step % 2 == 0) {
      count_chunk(from, n, place, counts);
    } else {
      move_chunk(from, place % 2 == 0 ? spare : keys, n, place, counts);
    }
  }
}
