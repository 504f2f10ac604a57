// What sort_cpu.cl and sort_gpu.cl share. Both are least-significant-digit radix sorts: pass p moves
// the keys, stably, into the order of their byte p. The digits are taken from a form of the key that
// sorts as an unsigned number, but the keys themselves are moved unchanged.
//
// The host defines IS_FLOATING, IS_SIGNED and FEW.

#define RADIX 256
#define PASSES ((uint)sizeof(BITS))
#define SIGN_BIT ((BITS)1 << (8 * PASSES - 1))

// An unsigned number that is ordered as the key is.
BITS radix_key(BITS key) {
  if (IS_FLOATING) return key ^ (((BITS)0 - (key >> (8 * PASSES - 1))) | SIGN_BIT);
  return IS_SIGNED ? key ^ SIGN_BIT : key;
}

// The key that sorts behind all others.
#define LAST_KEY (IS_FLOATING || IS_SIGNED ? ~SIGN_BIT : ~(BITS)0)

uint digit_of(BITS key, uint pass) { return (uint)(radix_key(key) >> (8 * pass)) % RADIX; }

// Sorts up to FEW keys in one work-group. A key's rank is the number of keys that belong before it.
KERNEL sort_few(__global BITS* keys, uint n) {
  __local BITS copies[FEW];
  for (uint index = get_local_id(0); index < n; index += GROUP) copies[index] = keys[index];
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  for (uint index = get_local_id(0); index < n; index += GROUP) {
    const BITS own = radix_key(copies[index]);
    uint rank = 0;
    for (uint other = 0; other < n; ++other) {
      const BITS theirs = radix_key(copies[other]);
      rank += (theirs < own) | ((theirs == own) & (other < index));
    }
    keys[rank] = copies[index];
  }
}
