// Every tuned program starts with this file. The kernels read and write whole vectors, since one
// wide access is cheaper than several narrow ones. This file has the vector types, the handling of a
// last vector that the data fill only in part, and the order in which work-items visit the vectors.
//
// The host defines:
//   REAL   the element's type, or that of each part of a complex one
//   PARTS  2 for complex elements, else 1
//   BITS   the unsigned type of REAL's size
//   WIDTH  REALs in a vector
//   GROUP  work-items in a work-group

#define PASTE_EXPANDED(left, right) left##right
#define PASTE(left, right) PASTE_EXPANDED(left, right)
#define VECTOR_OF(type) PASTE(type, WIDTH)
#define AS(type, value) PASTE(as_, type)(value)
#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void

typedef VECTOR_OF(REAL) real_vector;
typedef VECTOR_OF(BITS) bits_vector;

typedef union {
  real_vector whole;
  REAL lane[WIDTH];
} real_lanes;

typedef union {
  bits_vector whole;
  BITS lane[WIDTH];
} bits_lanes;

REAL from_bits(ulong bits) { return AS(REAL, (BITS)bits); }
ulong to_bits(REAL value) { return AS(BITS, value); }

void group_barrier(void) { barrier(CLK_LOCAL_MEM_FENCE); }

// Also orders the work-group's accesses to global memory.
void global_barrier(void) { barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }

// Vector `index` of the `n` elements at first + i * step, with `pad` in the lanes past them.
real_vector gather(__global const REAL* values, long first, long step, ulong index, ulong n,
                   REAL pad) {
  real_lanes lanes;
#pragma unroll
  for (int lane = 0; lane < WIDTH; ++lane) {
    const ulong element = index * (WIDTH / PARTS) + lane / PARTS;
    lanes.lane[lane] = element < n ? values[(first + (long)element * step) * PARTS + lane % PARTS] : pad;
  }
  return lanes.whole;
}

// Stores the lanes of vector `index` that lie within `n` elements.
void store_part(__global REAL* values, ulong index, ulong n, real_vector vector) {
  real_lanes lanes;
  lanes.whole = vector;
#pragma unroll
  for (int lane = 0; lane < WIDTH; ++lane) {
    if (index * WIDTH + lane < n) values[index * WIDTH + lane] = lanes.lane[lane];
  }
}

REAL sum_of_lanes(real_vector vector) {
  real_lanes lanes;
  lanes.whole = vector;
  REAL sum = lanes.lane[0];
#pragma unroll
  for (int lane = 1; lane < WIDTH; ++lane) sum += lanes.lane[lane];
  return sum;
}

#ifdef UNROLL
// The vectors that one work-item visits, in two loops. The main loop starts at `index`. Each of its
// steps takes UNROLL vectors that are `spacing` apart and then advances by `stride`, while the whole
// step lies before `steps_end`. The remainder loop starts `skip` further on, and takes single
// vectors, GROUP apart, up to `end`.
typedef struct {
  ulong index;
  ulong spacing;
  ulong stride;
  ulong steps_end;
  ulong skip;
  ulong end;
} access_pattern;

access_pattern access_pattern_for(ulong vectors, ulong span) {
#if GROUP == 1
  // A lone work-item reads its span as UNROLL distant streams, which a core prefetches faster than one.
  const ulong start = get_group_id(0) * span;
  const ulong end = min(start + span, vectors);
  // Streams that are a whole number of pages apart can slow each other tenfold. A page holds 64
  // vectors, so the distance is kept off multiples of 64.
  const ulong share = (end - start) / UNROLL;
  const ulong part = UNROLL == 1 || share < 128 ? share : share / 64 * 64 - 21;
  return (access_pattern){start, part, 1, start + UNROLL * part, (UNROLL - 1) * part, end};
#else
  // A grid-stride loop, so that the work-groups together move through memory in order.
  const ulong step = UNROLL * GROUP;
  const ulong start = get_group_id(0) * step + get_local_id(0);
  return (access_pattern){start, GROUP, get_num_groups(0) * step, vectors, 0, vectors};
#endif
}
#endif
