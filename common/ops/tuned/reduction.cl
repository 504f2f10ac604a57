// The one reduction. A fold_*.cl file comes first and says what is reduced: each work-item adds
// vectors to a `tally` and turns it into a partial of two words, and partials are combined. The
// order never depends on timing, so every call gives the same bits. The host defines UNROLL and IS_DOT.

#if HAS_PTX
// Lane 0 gets the result of the first `count` lanes.
ulong2 combine_warp(ulong2 own, uint count) {
  const uint lane = get_local_id(0) % 32;
  UNROLLED for (uint gap = 16; gap > 0; gap /= 2) {
    const ulong2 other = (ulong2)(bits_of_lane(own.x, 8, lane + gap), bits_of_lane(own.y, 8, lane + gap));
    if (lane + gap < count) own = combine(own, other);
  }
  return own;
}
#endif

// Work-item 0 gets the result.
ulong2 combine_group(ulong2 own, __local ulong2* shared) {
  const uint item = get_local_id(0);
#if HAS_PTX
  own = combine_warp(own, 32);
  if (item % 32 == 0) shared[item / 32] = own;
  group_barrier();
  if (item < 32) own = combine_warp(shared[item % (GROUP / 32)], GROUP / 32);
#else
  for (uint count = GROUP; count > 1; count = (count + 1) / 2) {
    const uint kept = (count + 1) / 2;
    if (item >= kept && item < count) shared[item] = own;
    group_barrier();
    if (item + kept < count) own = combine(own, shared[item + kept]);
  }
#endif
  return own;
}

ulong2 combine_partials(__global ulong* partials, uint count, ulong2 neutral) {
#pragma unroll 4
  for (uint index = get_local_id(0); index < count; index += GROUP) {
#if SINGLE_PASS
    const ulong2 next = (ulong2)(observe(partials + 2 * index), observe(partials + 2 * index + 1));
#else
    const ulong2 next = vload2(index, partials);
#endif
    neutral = combine(neutral, next);
  }
  return neutral;
}

// A tally must meet its vectors in order, so each of a lone work-item's streams has its own.
#define TALLIES (GROUP == 1 ? UNROLL : 1)

#define ADD_VECTOR(which, index, is_partial)               \
  add(&tallies[which], load(x, index, is_partial, n, pad), \
      IS_DOT ? load(y, index, is_partial, n, pad) : (real_vector)(0), index, scalar)

#define PARAMETERS                                                                            \
  __global const REAL *restrict x_values, long x_first, long x_step,                          \
      __global const REAL *restrict y_values, long y_first, long y_step, ulong scalar_bits, \
      ulong n, ulong span, uint spans, __global ulong *partials, __global uint *tickets,      \
      __global answer *result, ulong result_index

KERNEL reduce(PARAMETERS) {
  __local ulong2 shared[GROUP];
  const operand x = {x_values, x_first, x_step};
  const operand y = {y_values, y_first, y_step};
  const REAL scalar = from_bits(scalar_bits);
  const REAL pad = padding(x, n, scalar);
  const ulong vectors = n * PARTS / WIDTH;
  const walk way = walk_over(vectors, span);
  const bool leads = get_local_id(0) == 0;

  tally tallies[TALLIES];
#pragma unroll
  for (int each = 0; each < TALLIES; ++each) tallies[each] = empty_tally(pad);
  ulong index = way.index;
#pragma unroll 1
  for (; index + (UNROLL - 1) * way.spacing < way.steps_end; index += way.stride) {
#pragma unroll
    for (int step = 0; step < UNROLL; ++step) {
      ADD_VECTOR(step % TALLIES, index + step * way.spacing, false);
    }
  }
#pragma unroll 1
  for (index += way.skip; index < way.end; index += GROUP) ADD_VECTOR(TALLIES - 1, index, false);
  if (get_global_id(0) == get_global_size(0) - 1 && vectors * WIDTH < n * PARTS) {
    ADD_VECTOR(TALLIES - 1, vectors, true);
  }
  ulong2 own = to_partial(tallies[0], scalar);
#pragma unroll
  for (int each = 1; each < TALLIES; ++each) own = combine(own, to_partial(tallies[each], scalar));
  own = combine_group(own, shared);
  if (leads && spans == 1) result[result_index] = to_answer(own);

#if SINGLE_PASS
  // The work-group that finishes last combines the partials of all.
  __local int is_last;
  if (leads) {
    is_last = 0;
    if (spans > 1) {
      publish(partials + 2 * get_group_id(0), own.x);
      publish(partials + 2 * get_group_id(0) + 1, own.y);
      device_fence();
      is_last = take_ticket(tickets) == spans - 1;
      if (is_last) device_fence();
    }
  }
  group_barrier();
  if (is_last) {
    const ulong2 neutral = to_partial(empty_tally(pad), scalar);
    const ulong2 all = combine_group(combine_partials(partials, spans, neutral), shared);
    if (leads) result[result_index] = to_answer(all);
  }
#else
  if (leads) vstore2(own, get_group_id(0), partials);
#endif
}

#if !SINGLE_PASS
KERNEL reduce_partials(PARAMETERS) {
  __local ulong2 shared[GROUP];
  const operand x = {x_values, x_first, x_step};
  const REAL scalar = from_bits(scalar_bits);
  const ulong2 neutral = to_partial(empty_tally(padding(x, n, scalar)), scalar);
  const ulong2 all = combine_group(combine_partials(partials, spans, neutral), shared);
  if (get_local_id(0) == 0) result[result_index] = to_answer(all);
}
#endif
