// The probe's kernels. All their work ends up in `sums`, which has an element for each work-item,
// so the host can tell that no launch has left anything out.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define JOIN_NOW(first, second) first##second
#define JOIN(first, second) JOIN_NOW(first, second)

kernel void count_launch(global uint* sums) { ++sums[0]; }

// Bandwidth. A work-group covers STEPS consecutive runs of vectors, a vector of each for each of
// its work-items. Each word of vector `index` holds `index * SPREAD + salt`.

typedef JOIN(uint, WORDS) words;

uint first_index(void) { return get_group_id(0) * get_local_size(0) * STEPS + get_local_id(0); }

#ifndef __has_builtin
#define __has_builtin(name) 0
#endif

kernel void write_memory(global words* memory, uint salt) {
  uint index = first_index();
  for (uint step = 0; step < STEPS; ++step, index += get_local_size(0)) {
    const words value = index * SPREAD + salt;
    // A CPU's ordinary store reads the cache line first, which halves its rate.
#if IS_CPU && __has_builtin(__builtin_nontemporal_store)
    __builtin_nontemporal_store(value, memory + index);
#else
    memory[index] = value;
#endif
  }
  // On x86 such stores are not ordered with those that signal the end of a kernel.
#if IS_CPU && __has_builtin(__builtin_ia32_sfence) && defined(__SSE__)
  __builtin_ia32_sfence();
#endif
}

// The next two work on four places at once, which keeps more loads in flight than one does.
uint quarter(void) { return get_local_size(0) * (STEPS / 4); }

kernel void update_memory(global words* memory) {
  global words* next = memory + first_index();
  for (uint step = 0; step < STEPS / 4; ++step, next += get_local_size(0)) {
#pragma unroll
    for (uint place = 0; place < 4; ++place) next[place * quarter()] += 1;
  }
}

kernel void read_memory(global const words* memory, global uint* sums) {
  global const words* next = memory + first_index();
  words sum = 0;
  for (uint step = 0; step < STEPS / 4; ++step, next += get_local_size(0)) {
    sum += next[0] + next[quarter()] + next[2 * quarter()] + next[3 * quarter()];
  }
  uint total = 0;
  for (uint lane = 0; lane < WORDS; ++lane) total += ((const uint*)&sum)[lane];
  sums[get_global_id(0)] += total;
}

// Arithmetic: CHAINS independent chains of multiply-adds, which hide each other's latency. The host
// passes a factor and an addend of 1, so a chain counts its steps exactly, but the compiler cannot
// know that.

#if LANES == 1
typedef REAL reals;
#else
typedef JOIN(REAL, LANES) reals;
#endif

kernel void multiply_add(global uint* sums, global const reals* starts, float factor, float addend,
                         uint rounds) {
  reals chains[CHAINS];
#pragma unroll
  for (uint chain = 0; chain < CHAINS; ++chain) {
    chains[chain] = starts[chain] + (REAL)get_local_id(0);
  }
  for (uint round = 0; round < rounds; ++round) {
#pragma unroll
    for (uint step = 0; step < CHAINS * STEPS_PER_ROUND; ++step) {
      chains[step % CHAINS] = chains[step % CHAINS] * (REAL)factor + (REAL)addend;
    }
  }
  reals sum = 0;
#pragma unroll
  for (uint chain = 0; chain < CHAINS; ++chain) sum += chains[chain];
  uint total = 0;
  for (uint lane = 0; lane < LANES; ++lane) total += (uint)((const REAL*)&sum)[lane];
  sums[get_global_id(0)] += total;
}
