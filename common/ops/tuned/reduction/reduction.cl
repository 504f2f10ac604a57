// The kernel of every reduction. A fold_*.cl file comes before it and says what is computed.
//
// Each work-item adds its vectors to an `accumulator`, and turns that into a partial result of two
// 64-bit words. A tree then combines the partials of a work-group. Those of the work-groups are
// combined by a second kernel, or with SINGLE_PASS by the work-group that finishes last. The order of
// combining never depends on timing, so every call gives the same bits.
//
// A fold defines the types `accumulator` and `result_type`, and these functions:
//   padding     a value that changes no result, for the lanes past the end of the input
//   clear       sets an accumulator to the result of no elements
//   add         adds one vector to an accumulator
//   to_partial  turns an accumulator into a partial
//   combine     joins two partials
//   to_result   turns the last partial into the result
//
// The host defines UNROLL and IS_DOT.

#if HAS_PTX
// Lane 0 gets the result of the first `count` lanes.
ulong2 combine_warp(ulong2 own, uint count) {
  const uint lane = get_local_id(0) % 32;
  UNROLLED for (uint gap = 16; gap > 0; gap /= 2) {
    const ulong2 other =
        (ulong2)(shuffle_bits(own.x, 8, lane + gap), shuffle_bits(own.y, 8, lane + gap));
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
    const ulong2 next =
        (ulong2)(atomic_load_word(partials + 2 * index), atomic_load_word(partials + 2 * index + 1));
#else
    const ulong2 next = vload2(index, partials);
#endif
    neutral = combine(neutral, next);
  }
  return neutral;
}

// The partial of no elements.
ulong2 neutral_partial(REAL pad, REAL scalar) {
  accumulator empty;
  clear(&empty, pad);
  return to_partial(empty, scalar);
}

// An accumulator must get its vectors in order, so a lone work-item has one for each of its streams.
#define ACCUMULATORS (GROUP == 1 ? UNROLL : 1)

#define ADD_VECTOR(which, index, is_partial)                    \
  add(&accumulators[which], load(x, index, is_partial, n, pad), \
      IS_DOT ? load(y, index, is_partial, n, pad) : (real_vector)(0), index, scalar)

#define PARAMETERS                                                                            \
  __global const REAL *restrict x_values, long x_first, long x_step,                          \
      __global const REAL *restrict y_values, long y_first, long y_step, ulong scalar_bits,   \
      ulong n, ulong span, uint spans, __global ulong *partials, __global uint *tickets,      \
      __global result_type *result, ulong result_index

KERNEL reduce(PARAMETERS) {
  __local ulong2 shared[GROUP];
  const operand x = {x_values, x_first, x_step};
  const operand y = {y_values, y_first, y_step};
  const REAL scalar = from_bits(scalar_bits);
  const REAL pad = padding(x, n, scalar);
  const ulong vectors = n * PARTS / WIDTH;
  const access_pattern pattern = access_pattern_for(vectors, span);
  const bool is_first_item = get_local_id(0) == 0;

  accumulator accumulators[ACCUMULATORS];
  // Through a pointer, since Mesa 25.0 miscompiles a loop that stores returned structs.
#pragma unroll
  for (int each = 0; each < ACCUMULATORS; ++each) clear(&accumulators[each], pad);
  ulong index = pattern.index;
#pragma unroll 1
  for (; index + (UNROLL - 1) * pattern.spacing < pattern.steps_end; index += pattern.stride) {
#pragma unroll
    for (int step = 0; step < UNROLL; ++step) {
      ADD_VECTOR(step % ACCUMULATORS, index + step * pattern.spacing, false);
    }
  }
#pragma unroll 1
  for (index += pattern.skip; index < pattern.end; index += GROUP) {
    ADD_VECTOR(ACCUMULATORS - 1, index, false);
  }
  if (get_global_id(0) == get_global_size(0) - 1 && vectors * WIDTH < n * PARTS) {
    ADD_VECTOR(ACCUMULATORS - 1, vectors, true);
  }
  ulong2 own = to_partial(accumulators[0], scalar);
#pragma unroll
  for (int each = 1; each < ACCUMULATORS; ++each) {
    own = combine(own, to_partial(accumulators[each], scalar));
  }
  own = combine_group(own, shared);
  if (is_first_item && spans == 1) result[result_index] = to_result(own);

#if SINGLE_PASS
  // The work-group that finishes last combines the partials of all.
  __local int is_last;
  if (is_first_item) {
    is_last = 0;
    if (spans > 1) {
      atomic_store_word(partials + 2 * get_group_id(0), own.x);
      atomic_store_word(partials + 2 * get_group_id(0) + 1, own.y);
      device_fence();
      is_last = take_ticket(tickets) == spans - 1;
      if (is_last) device_fence();
    }
  }
  group_barrier();
  if (is_last) {
    const ulong2 neutral = neutral_partial(pad, scalar);
    const ulong2 all = combine_group(combine_partials(partials, spans, neutral), shared);
    if (is_first_item) result[result_index] = to_result(all);
  }
#else
  if (is_first_item) vstore2(own, get_group_id(0), partials);
#endif
}

#if !SINGLE_PASS
KERNEL reduce_partials(PARAMETERS) {
  __local ulong2 shared[GROUP];
  const operand x = {x_values, x_first, x_step};
  const REAL scalar = from_bits(scalar_bits);
  const ulong2 neutral = neutral_partial(padding(x, n, scalar), scalar);
  const ulong2 all = combine_group(combine_partials(partials, spans, neutral), shared);
  if (get_local_id(0) == 0) result[result_index] = to_result(all);
}
#endif
