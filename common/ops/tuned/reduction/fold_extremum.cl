// A fold for reduction.cl that finds the position of the first greatest element, or without GREATEST
// of the first least one. Each lane keeps its best value and the vector in which it found that.
// Between equal values, the lower position wins.
//
// Every lane starts from element 0 and takes only what beats that, as std::max_element does. So a NaN
// wins if it comes first and is passed over elsewhere, and -0 ties with +0.

#if GREATEST
#define BEATS(candidate, best) ((best) < (candidate))
#else
#define BEATS(candidate, best) ((candidate) < (best))
#endif

typedef struct {
  real_vector best;
  bits_vector found_in;  // One more than the index of a vector; 0 while element 0 is the best.
} accumulator;

typedef ulong result_type;

REAL padding(operand x, ulong n, REAL scalar) { return n > 0 ? x.values[0] : 0; }

void clear(accumulator* so_far, REAL pad) {
  so_far->best = pad;
  so_far->found_in = 0;
}

void add(accumulator* so_far, real_vector x, real_vector y, ulong index, REAL scalar) {
  so_far->found_in = BEATS(x, so_far->best) ? (bits_vector)((BITS)index + 1) : so_far->found_in;
  so_far->best = BEATS(x, so_far->best) ? x : so_far->best;
}

// A partial is a value's bits and its position.
ulong2 combine(ulong2 left, ulong2 right) {
  const REAL ours = from_bits(left.x);
  const REAL theirs = from_bits(right.x);
  const bool takes_right = BEATS(theirs, ours) || (theirs == ours && right.y < left.y);
  return takes_right ? right : left;
}

ulong2 to_partial(accumulator so_far, REAL scalar) {
  real_lanes best;
  bits_lanes found_in;
  best.whole = so_far.best;
  found_in.whole = so_far.found_in;
  ulong2 winner = 0;
#pragma unroll
  for (int lane = 0; lane < WIDTH; ++lane) {
    const ulong vector = found_in.lane[lane];
    const ulong2 own = (ulong2)(to_bits(best.lane[lane]), vector == 0 ? 0 : (vector - 1) * WIDTH + lane);
    winner = lane == 0 ? own : combine(winner, own);
  }
  return winner;
}

result_type to_result(ulong2 partial) { return partial.y; }
