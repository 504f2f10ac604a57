// Computes y = FORMULA(a, x, y), element by element. Each step of a work-item loads UNROLL vectors
// before it stores any, so that several loads are in flight. vectors.cl decides which vectors those
// are. The first work-item also does the last few elements, which fill no whole vector.
//
// The host defines UNROLL, and FORMULA as one of these:
#define ZERO(a, x, y) ((real_vector)(0))
#define COPY(a, x, y) (x)
#define SAXPY(a, x, y) ((a) * (x) + (y))

KERNEL stream(__global const real_vector* x, __global real_vector* y, ulong a_bits, ulong n,
              ulong span) {
  const REAL a = from_bits(a_bits);
  const ulong vectors = n / WIDTH;
  const access_pattern pattern = access_pattern_for(vectors, span);
  ulong index = pattern.index;
#pragma unroll 1
  for (; index + (UNROLL - 1) * pattern.spacing < pattern.steps_end; index += pattern.stride) {
    real_vector results[UNROLL];
#pragma unroll
    for (int step = 0; step < UNROLL; ++step) {
      results[step] = FORMULA(a, x[index + step * pattern.spacing], y[index + step * pattern.spacing]);
    }
#pragma unroll
    for (int step = 0; step < UNROLL; ++step) {
      store_vector(results[step], y + index + step * pattern.spacing);
    }
  }
#if UNROLL > 1
#pragma unroll 1
  for (index += pattern.skip; index < pattern.end; index += GROUP) {
    store_vector(FORMULA(a, x[index], y[index]), y + index);
  }
#endif
  if (get_global_id(0) == 0 && vectors * WIDTH < n) {
    store_part((__global REAL*)y, vectors, n,
               FORMULA(a, gather((__global const REAL*)x, 0, 1, vectors, n, 0),
                       gather((__global const REAL*)y, 0, 1, vectors, n, 0)));
  }
  finish_stores();
}
