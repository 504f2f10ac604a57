// y = FORMULA(a, x, y), element by element. The host defines FORMULA as one of these three, and UNROLL.
#define ZERO(a, x, y) ((real_vector)(0))
#define COPY(a, x, y) (x)
#define SAXPY(a, x, y) ((a) * (x) + (y))

KERNEL stream(__global const real_vector* x, __global real_vector* y, ulong a_bits, ulong n,
              ulong span) {
  const REAL a = from_bits(a_bits);
  const ulong vectors = n / WIDTH;
  const walk way = walk_over(vectors, span);
  ulong index = way.index;
#pragma unroll 1
  for (; index + (UNROLL - 1) * way.spacing < way.steps_end; index += way.stride) {
    real_vector results[UNROLL];
#pragma unroll
    for (int step = 0; step < UNROLL; ++step) {
      results[step] = FORMULA(a, x[index + step * way.spacing], y[index + step * way.spacing]);
    }
#pragma unroll
    for (int step = 0; step < UNROLL; ++step) {
      store_vector(results[step], y + index + step * way.spacing);
    }
  }
#if UNROLL > 1
#pragma unroll 1
  for (index += way.skip; index < way.end; index += GROUP) {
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
