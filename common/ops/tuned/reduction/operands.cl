// How a reduction loads one vector of an input. The dot products take BLAS's offsets and increments,
// so an input may be contiguous and aligned for vector loads, only contiguous, or strided.
//
// The host defines ACCESS as one of these:
#define ALIGNED 0
#define CONTIGUOUS 1
#define STRIDED 2

typedef struct {
  __global const REAL* values;
  long first;
  long step;
} operand;

// `is_partial` is a constant at each call, so whole vectors pay for no bounds check.
real_vector load(operand from, ulong index, bool is_partial, ulong n, REAL pad) {
  if (is_partial || ACCESS == STRIDED) {
    return gather(from.values, from.first, from.step, index, is_partial ? n : ULONG_MAX, pad);
  }
  __global const REAL* start = from.values + from.first * PARTS;
  return ACCESS == ALIGNED ? load_once((__global const real_vector*)start + index)
                           : VECTOR_OF(vload)(index, start);
}
