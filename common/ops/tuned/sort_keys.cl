// A least-significant-digit radix sort moves the keys' bits, 8 at a time. The host defines
// IS_FLOATING and IS_SIGNED.

#define RADIX 256
#define PLACES ((uint)sizeof(BITS))
#define SIGN_BIT ((BITS)1 << (8 * PLACES - 1))

// An unsigned number that is ordered as the key is.
BITS rank_of(BITS key) {
  if (IS_FLOATING) return key ^ (((BITS)0 - (key >> (8 * PLACES - 1))) | SIGN_BIT);
  return IS_SIGNED ? key ^ SIGN_BIT : key;
}

// The key of the highest rank.
#define LAST_KEY (IS_FLOATING || IS_SIGNED ? ~SIGN_BIT : ~(BITS)0)

uint digit_of(BITS key, uint place) { return (uint)(rank_of(key) >> (8 * place)) % RADIX; }

// For up to FEW keys, one work-group counts the keys that belong before each.
KERNEL sort_few(__global BITS* keys, uint n) {
  __local BITS copies[FEW];
  for (uint index = get_local_id(0); index < n; index += GROUP) copies[index] = keys[index];
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  for (uint index = get_local_id(0); index < n; index += GROUP) {
    const BITS own = rank_of(copies[index]);
    uint place = 0;
    for (uint other = 0; other < n; ++other) {
      const BITS theirs = rank_of(copies[other]);
      place += (theirs < own) | ((theirs == own) & (other < index));
    }
    keys[place] = copies[index];
  }
}
