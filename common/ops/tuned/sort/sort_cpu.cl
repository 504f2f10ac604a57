// A least-significant-digit radix sort for CPUs: pass p moves the keys, stably, into the order of
// their byte p. Each work-item owns one contiguous chunk of the keys. A pass has two steps. First each
// work-item counts the digits in its chunk. From all those counts it then works out where its keys of
// each digit begin in the output, and moves them there.
//
// The host defines FEW.

uint digit_of(BITS key, uint pass) { return digit_at(radix_key(key), DIGIT_BITS * pass); }

uint chunk_start(uint n, uint chunk) { return (ulong)n * chunk / get_global_size(0); }

void count_chunk(__global const BITS* keys, uint n, uint pass, __global uint* counts) {
  // Four sets of counters, so that consecutive equal digits do not wait for the same one.
  uint own[4][RADIX] = {{0}};
  const uint chunk = get_global_id(0);
  const ulong last = chunk_start(n, chunk + 1);
  ulong index = chunk_start(n, chunk);
  for (; index + 4 <= last; index += 4) {
#pragma unroll
    for (int set = 0; set < 4; ++set) ++own[set][digit_of(keys[index + set], pass)];
  }
  for (; index < last; ++index) ++own[0][digit_of(keys[index], pass)];
  for (uint digit = 0; digit < RADIX; ++digit) {
    counts[chunk * RADIX + digit] = own[0][digit] + own[1][digit] + own[2][digit] + own[3][digit];
  }
}

// Write combining: the keys of each digit are buffered until they fill a run of whole cache lines.
// Otherwise 256 streams of single writes would evict each other from the cache.
#define RUN_VECTORS 2
#define RUN (RUN_VECTORS * WIDTH)

typedef union {
  bits_vector whole[RUN_VECTORS];
  BITS key[RUN];
} run;

void move_chunk(__global const BITS* from, __global BITS* to, uint n, uint pass,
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
    const uint digit = digit_of(key, pass);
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

// Step 2p counts the digits of pass p, and step 2p + 1 moves the keys. A step needs the results of
// all work-items, so only a lone work-item may take several steps in one launch.
KERNEL sort_steps(__global BITS* keys, __global BITS* spare, uint n, __global uint* counts,
                  uint first_step, uint last_step) {
  for (uint step = first_step; step < last_step; ++step) {
    const uint pass = step / 2;
    __global BITS* from = pass % 2 == 0 ? keys : spare;
    if (step % 2 == 0) {
      count_chunk(from, n, pass, counts);
    } else {
      move_chunk(from, pass % 2 == 0 ? spare : keys, n, pass, counts);
    }
  }
}

// Sorts up to FEW keys on one work-item. A key's rank is the number of keys that belong before it.
KERNEL sort_few(__global BITS* keys, uint n) {
  BITS copies[FEW];
  for (uint index = 0; index < n; ++index) copies[index] = keys[index];
  for (uint index = 0; index < n; ++index) {
    const BITS own = radix_key(copies[index]);
    uint rank = 0;
    for (uint other = 0; other < n; ++other) {
      const BITS theirs = radix_key(copies[other]);
      rank += (theirs < own) | ((theirs == own) & (other < index));
    }
    keys[rank] = copies[index];
  }
}
