// What the sorts for CPUs and GPUs share. Both are radix sorts, which take their digits from a form of
// the key that sorts as an unsigned number. The keys in global memory always keep their own form.
//
// The host defines IS_FLOATING and IS_SIGNED.

#define DIGIT_BITS 8
#define RADIX (1 << DIGIT_BITS)
#define KEY_BITS (8 * (uint)sizeof(BITS))
#define SIGN_BIT ((BITS)1 << (KEY_BITS - 1))

// An unsigned number that is ordered as the key is.
BITS radix_key(BITS key) {
  if (IS_FLOATING) return key ^ (((BITS)0 - (key >> (KEY_BITS - 1))) | SIGN_BIT);
  return IS_SIGNED ? key ^ SIGN_BIT : key;
}

// The inverse of radix_key.
BITS original_key(BITS key) {
  if (IS_FLOATING) return key ^ (((key >> (KEY_BITS - 1)) - 1) | SIGN_BIT);
  return IS_SIGNED ? key ^ SIGN_BIT : key;
}

// The digit of a radix key that starts at bit `shift`.
uint digit_at(BITS key, uint shift) { return (uint)(key >> shift) % RADIX; }
