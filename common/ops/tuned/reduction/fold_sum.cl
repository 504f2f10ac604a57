// A fold for reduction.cl that sums the elements of x, or with IS_DOT the products of x's and y's.
// Each lane of the accumulator sums by itself, and the lanes are added up at the end.

// Parts of complex numbers alternate in a vector. `straight` adds up re * re and im * im, and
// `crossed` re * im and im * re, so that signs are left to the end.
typedef struct {
  real_vector straight;
  real_vector crossed;
} accumulator;

typedef T result_type;

REAL padding(operand x, ulong n, REAL scalar) { return 0; }

void clear(accumulator* sums, REAL pad) { sums->straight = sums->crossed = 0; }

void add(accumulator* sums, real_vector x, real_vector y, ulong index, REAL scalar) {
  sums->straight += IS_DOT ? x * y : x;
#if PARTS == 2
  real_vector swapped = y;
  swapped.even = y.odd;
  swapped.odd = y.even;
  sums->crossed += x * swapped;
#endif
}

// For complex numbers `scalar` is 1, or -1 to conjugate x.
ulong2 to_partial(accumulator sums, REAL scalar) {
#if PARTS == 2
  sums.straight.odd *= -scalar;
  sums.crossed.odd *= scalar;
#endif
  return (ulong2)(to_bits(sum_of_lanes(sums.straight)), to_bits(sum_of_lanes(sums.crossed)));
}

ulong2 combine(ulong2 left, ulong2 right) {
  return (ulong2)(to_bits(from_bits(left.x) + from_bits(right.x)),
                  PARTS == 2 ? to_bits(from_bits(left.y) + from_bits(right.y)) : 0);
}

result_type to_result(ulong2 partial) {
#if PARTS == 2
  return (T)(from_bits(partial.x), from_bits(partial.y));
#else
  return from_bits(partial.x);
#endif
}
