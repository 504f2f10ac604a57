// Packs the kept lanes of a vector together, for copy_if on CPUs. AVX2 does that with one permutation,
// which is looked up by the mask of those lanes. Other CPUs go lane by lane. WIDTH is 8.

#if JOB == COPY_POSITIVE
#if defined(__AVX2__) && __has_builtin(__builtin_ia32_permvarsi256)

// For each mask of eight words, the numbers of the words that it has, four bits each and lowest first.
#define PLACED(mask, word) ((mask) >> word & 1) * word##u << 4 * __builtin_popcount((mask) % (1 << word))
#define ORDERS_1(mask)                                                                      \
  (PLACED(mask, 1) | PLACED(mask, 2) | PLACED(mask, 3) | PLACED(mask, 4) | PLACED(mask, 5) | \
   PLACED(mask, 6) | PLACED(mask, 7))
#define ORDERS_4(mask) ORDERS_1(mask), ORDERS_1(mask + 1), ORDERS_1(mask + 2), ORDERS_1(mask + 3)
#define ORDERS_16(mask) ORDERS_4(mask), ORDERS_4(mask + 4), ORDERS_4(mask + 8), ORDERS_4(mask + 12)
#define ORDERS_64(mask) ORDERS_16(mask), ORDERS_16(mask + 16), ORDERS_16(mask + 32), ORDERS_16(mask + 48)
__constant uint word_orders[256] = {ORDERS_64(0), ORDERS_64(64), ORDERS_64(128), ORDERS_64(192)};

// An element of 8 bytes is two words, which are both kept or both dropped.
typedef union {
  bits_vector whole;
  int8 words[sizeof(REAL) / 4];
} word_vectors;

// Returns the end of the kept lanes. It may write a whole vector from `to` on.
REAL* keep_lanes(real_vector vector, REAL* to) {
  const word_vectors values = {AS(VECTOR_OF(BITS), vector)};
  const word_vectors is_kept = {AS(VECTOR_OF(BITS), IS_KEPT(vector))};
  int* words = (int*)to;
#pragma unroll
  for (uint part = 0; part < sizeof(REAL) / 4; ++part) {
    const uint mask = __builtin_ia32_movmskps256(as_float8(is_kept.words[part]));
    const int8 order = (int8)word_orders[mask] >> (int8)(0, 4, 8, 12, 16, 20, 24, 28);
    const int8 packed = __builtin_ia32_permvarsi256(values.words[part], order);
    __builtin_memcpy(words, &packed, sizeof packed);
    words += popcount(mask);
  }
  return (REAL*)words;
}

#else

// Writing every lane and advancing only past the kept ones needs no branch.
REAL* keep_lanes(real_vector vector, REAL* to) {
  real_lanes lanes;
  lanes.whole = vector;
#pragma unroll
  for (int lane = 0; lane < WIDTH; ++lane) {
    *to = lanes.lane[lane];
    to += IS_KEPT(lanes.lane[lane]);
  }
  return to;
}

#endif
#endif
