// The primitives that only one vendor's compiler accepts, each beside a portable form: Clang's
// non-temporal stores and prefetches, and NVIDIA's inline PTX for warp shuffles, votes and ordering.
// Every tuned program includes this file, so that the kernels themselves need few #ifs.
//
// The host defines:
//   HAS_PTX      NVIDIA's inline assembly may be used
//   SINGLE_PASS  work-groups of one launch exchange results through global memory
//   BYPASS_CACHE the output is too large for the caches

#if SINGLE_PASS
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

#ifndef __has_builtin
#define __has_builtin(name) 0
#endif

// A non-temporal store is faster, because it need not read its cache line first.
#if BYPASS_CACHE && __has_builtin(__builtin_nontemporal_store)
#define store_vector(vector, address) __builtin_nontemporal_store(vector, address)
#else
#define store_vector(vector, address) (*(address) = (vector))
#endif

// On x86 such stores are not ordered with those that signal the end of a kernel.
#if BYPASS_CACHE && __has_builtin(__builtin_ia32_sfence) && defined(__SSE__)
#define finish_stores() __builtin_ia32_sfence()
#else
#define finish_stores()
#endif

// OpenCL's own prefetch does nothing on PoCL. The address need not be valid.
#if BYPASS_CACHE && __has_builtin(__builtin_prefetch) && defined(__SSE__)
#define prefetch_line(address) __builtin_prefetch(address, 0, 2)
#else
#define prefetch_line(address)
#endif

#if HAS_PTX

// Arrays stay in registers only if their loops are unrolled. Elsewhere these loops hold barriers,
// and unrolling them takes CPU drivers minutes.
#define UNROLLED _Pragma("unroll")

// For data that are read once, and so need no place in the first-level cache.
real_vector load_once(__global const real_vector* address) {
  uint x, y, z, w;
  asm("ld.global.nc.L1::no_allocate.v4.u32 {%0, %1, %2, %3}, [%4];"
      : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
      : "l"(address));
  return AS(VECTOR_OF(REAL), (uint4)(x, y, z, w));
}

// A team is a warp here, so it needs no barrier and no local memory.
uint team_ballot(bool vote) {
  uint votes;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
               : "=r"(votes)
               : "r"((uint)vote));
  return votes;
}

uint shuffle_word(uint word, uint lane) {
  asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(word) : "r"(lane));
  return word;
}

// Returns the low `bytes` of the `bits` that `lane` passed in. Lane numbers wrap around.
ulong shuffle_bits(ulong bits, uint bytes, uint lane) {
  return upsample(bytes > 4 ? shuffle_word((uint)(bits >> 32), lane) : 0u,
                  shuffle_word((uint)bits, lane));
}

void atomic_store_word(__global ulong* address, ulong word) {
  asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(address), "l"(word) : "memory");
}

ulong atomic_load_word(__global ulong* address) {
  ulong word;
  asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(word) : "l"(address) : "memory");
  return word;
}

// NVIDIA's mem_fence orders only within a work-group.
void device_fence(void) { asm volatile("fence.acq_rel.gpu;" ::: "memory"); }

// A host that sees `word` also sees the writes that came before it.
void release_to_host(__global ulong* address, ulong word) {
  asm volatile("st.release.sys.global.u64 [%0], %1;" ::"l"(address), "l"(word) : "memory");
}

#else

#define UNROLLED
#define load_once(address) (*(address))

#if SINGLE_PASS
void atomic_store_word(__global ulong* address, ulong word) { atom_xchg(address, word); }
ulong atomic_load_word(__global ulong* address) { return atom_add(address, 0UL); }
void device_fence(void) { mem_fence(CLK_GLOBAL_MEM_FENCE); }
void release_to_host(__global ulong* address, ulong word) {
  device_fence();
  atomic_store_word(address, word);
}
#endif

#endif

#if SINGLE_PASS
// Returns how many work-groups took a ticket before this one. The last one resets the counter for
// the next launch. One work-item of each work-group calls it.
uint take_ticket(__global uint* counter) {
  const uint ticket = atomic_inc(counter);
  if (ticket == get_num_groups(0) - 1) atomic_xchg(counter, 0);
  return ticket;
}
#endif
