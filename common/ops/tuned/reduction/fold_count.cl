// A fold for reduction.cl that counts the elements equal to `scalar`. Each lane of the accumulator
// counts by itself, and the lanes are added up at the end.

typedef bits_vector accumulator;
typedef ulong result_type;

REAL padding(operand x, ulong n, REAL scalar) { return scalar == 0 ? 1 : 0; }

void clear(accumulator* counts, REAL pad) { *counts = 0; }

// A vector comparison gives -1 where it is true.
void add(accumulator* counts, real_vector x, real_vector y, ulong index, REAL scalar) {
  *counts -= AS(VECTOR_OF(BITS), x == scalar);
}

ulong2 to_partial(accumulator counts, REAL scalar) {
  bits_lanes lanes;
  lanes.whole = counts;
  ulong sum = 0;
#pragma unroll
  for (int lane = 0; lane < WIDTH; ++lane) sum += lanes.lane[lane];
  return (ulong2)(sum, 0);
}

ulong2 combine(ulong2 left, ulong2 right) { return left + right; }

result_type to_result(ulong2 partial) { return partial.x; }
