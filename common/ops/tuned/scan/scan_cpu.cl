// A scan for CPUs, in two launches. The input is divided into one contiguous chunk for each core.
// sum_blocks adds up every chunk but the last, whose sum nobody needs. To keep all cores busy, it
// works on blocks, of which a chunk has `blocks`. In scan_chunks each work-item then adds up the
// blocks before its chunk, and scans the chunk from that sum on. WIDTH is 8.

KERNEL sum_blocks(__global const real_vector* x, ulong block_vectors, __global SUM* block_sums) {
  const ulong first = get_global_id(0) * block_vectors;
#if JOB == COPY_POSITIVE
  bits_lanes sums;
  sums.whole = 0;
  for (ulong index = first; index < first + block_vectors; ++index) {
    sums.whole -= AS(VECTOR_OF(BITS), IS_KEPT(x[index]));
  }
#else
  real_lanes sums;
  sums.whole = 0;
  for (ulong index = first; index < first + block_vectors; ++index) sums.whole += x[index];
#endif
  SUM sum = 0;
  for (int lane = 0; lane < WIDTH; ++lane) sum += sums.lane[lane];
  block_sums[get_global_id(0)] = sum;
}

#if JOB == COPY_POSITIVE

// Writing every element and advancing only past the kept ones needs no branch. But that may write
// one element too many, which in y would belong to the next chunk, so it is done in a private batch.
#define BATCH 512

SUM scan_chunk(__global const REAL* x, __global REAL* y, ulong first, ulong last, SUM position) {
  REAL batch[BATCH];
  for (ulong start = first; start < last; start += BATCH) {
    const uint count = min(last - start, (ulong)BATCH);
    ulong kept = 0;
#pragma unroll 8
    for (uint index = 0; index < count; ++index) {
      const REAL value = x[start + index];
      batch[kept] = value;
      kept += IS_KEPT(value);
    }
    for (uint index = 0; index < kept; ++index) y[(ulong)position + index] = batch[index];
    position += kept;
  }
  return position;
}

#else

real_vector scan_vector(real_vector v, real_vector* carry) {
  const REAL zero = 0;
  v += (real_vector)(zero, v.s012, zero, v.s456);
  v += (real_vector)(zero, zero, v.s01, zero, zero, v.s45);
  v += (real_vector)(zero, zero, zero, zero, v.s3333);
  const real_vector sums = *carry + (JOB == INCLUSIVE_SUMS ? v : (real_vector)(zero, v.s012, v.s3456));
  *carry += v.s77777777;
  return sums;
}

SUM scan_chunk(__global const REAL* x, __global REAL* y, ulong first, ulong last, SUM prefix) {
  real_vector carry = prefix;
  const ulong end = last / WIDTH;
  for (ulong index = first / WIDTH; index < end; ++index) {
    store_vector(scan_vector(((__global const real_vector*)x)[index], &carry),
                 (__global real_vector*)y + index);
  }
  if (end * WIDTH < last) {
    store_part(y, end, last, scan_vector(gather(x, 0, 1, end, last, 0), &carry));
  }
  finish_stores();
  return carry.s0;
}

#endif

KERNEL scan_chunks(__global const REAL* x, __global REAL* y, ulong n, __global ulong* kept_count,
                   __global const SUM* block_sums, ulong block_vectors, uint blocks) {
  const uint chunk = get_global_id(0);
  const bool is_last = chunk == get_global_size(0) - 1;
  SUM prefix = 0;
  for (uint block = 0; block < chunk * blocks; ++block) prefix += block_sums[block];
  const ulong length = block_vectors * blocks * WIDTH;
  const SUM total = scan_chunk(x, y, chunk * length, is_last ? n : (chunk + 1) * length, prefix);
  if (JOB == COPY_POSITIVE && is_last) *kept_count = total;
}
