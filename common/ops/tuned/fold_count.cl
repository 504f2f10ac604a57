// A fold for reduction.cl: counts the elements that equal `scalar`.

typedef bits_vector tally;
typedef ulong answer;

REAL padding(operand x, ulong n, REAL scalar) { return scalar == 0 ? 1 : 0; }

tally empty_tally(REAL pad) { return 0; }

// A vector comparison gives -1 where it holds.
void add(tally* counts, real_vector x, real_vector y, ulong index, REAL scalar) {
  *counts -= AS(VECTOR_OF(BITS), x == scalar);
}

ulong2 to_partial(tally counts, REAL scalar) {
  bits_lanes lanes;
  lanes.whole = counts;
  ulong sum = 0;
#pragma unroll
  for (int lane = 0; lane < WIDTH; ++lane) sum += lanes.lane[lane];
  return (ulong2)(sum, 0);
}

ulong2 combine(ulong2 left, ulong2 right) { return left + right; }

answer to_answer(ulong2 partial) { return partial.x; }
