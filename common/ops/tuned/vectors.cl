// Vector types for every tuned kernel. The host defines:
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
// A work-item's way through memory. While `index + (UNROLL - 1) * spacing < steps_end`, it takes a
// step of UNROLL vectors, `spacing` apart, and advances by `stride`. Then it moves on by `skip` and
// takes single vectors, GROUP apart, up to `end`.
typedef struct {
  ulong index;
  ulong spacing;
  ulong stride;
  ulong steps_end;
  ulong skip;
  ulong end;
} walk;

walk walk_over(ulong vectors, ulong span) {
#if GROUP == 1
  // A core fetches several distant streams faster than one.
  const ulong start = get_group_id(0) * span;
  const ulong end = min(start + span, vectors);
  // Streams that are whole pages apart can stall each other tenfold, so the 64 vectors of a page
  // are kept out of step.
  const ulong share = (end - start) / UNROLL;
  const ulong part = UNROLL == 1 || share < 128 ? share : share / 64 * 64 - 21;
  return (walk){start, part, 1, start + UNROLL * part, (UNROLL - 1) * part, end};
#else
  // Work-groups take turns, so that together they move through memory in order.
  const ulong step = UNROLL * GROUP;
  return (walk){get_group_id(0) * step + get_local_id(0), GROUP, get_num_groups(0) * step, vectors, 0,
                vectors};
#endif
}
#endif
