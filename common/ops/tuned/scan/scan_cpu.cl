// A scan for CPUs, in two launches. The input is divided into one contiguous chunk for each core.
// sum_blocks adds up every chunk but the last, whose sum nobody needs. To keep all cores busy, it
// works on blocks, of which a chunk has `blocks`. In scan_chunks each work-item then adds up the
// blocks before its chunk, and scans the chunk from that sum on. WIDTH is 8.

// A core reads several distant streams much faster than one, but a scan must take its vectors in
// order. So while it works through one window of them, it prefetches the next as STREAMS streams.
#define STREAMS 4
#define WINDOW (65536 / sizeof(real_vector))
#define VECTORS_IN_LINE (64 / sizeof(real_vector))

real_vector read_in_order(__global const real_vector* x, ulong index) {
  if (index % (STREAMS * VECTORS_IN_LINE) == 0) {
    __global const real_vector* ahead = x + (index / WINDOW + 1) * WINDOW + index % WINDOW / STREAMS;
#pragma unroll
    for (uint stream = 0; stream < STREAMS; ++stream) prefetch_line(ahead + stream * (WINDOW / STREAMS));
  }
  return x[index];
}

KERNEL sum_blocks(__global const real_vector* x, ulong block_vectors, __global SUM* block_sums) {
  const ulong first = get_global_id(0) * block_vectors;
#if JOB == COPY_POSITIVE
  bits_lanes sums;
  sums.whole = 0;
  for (ulong index = first; index < first + block_vectors; ++index) {
    sums.whole -= AS(VECTOR_OF(BITS), IS_KEPT(read_in_order(x, index)));
  }
#else
  real_lanes sums;
  sums.whole = 0;
  for (ulong index = first; index < first + block_vectors; ++index) {
    sums.whole += read_in_order(x, index);
  }
#endif
  SUM sum = 0;
  for (int lane = 0; lane < WIDTH; ++lane) sum += sums.lane[lane];
  block_sums[get_global_id(0)] = sum;
}

#if JOB == COPY_POSITIVE

// keep_lanes writes past the elements that it keeps, which in y could belong to the next chunk. So
// they are gathered in a private batch, from which whole cache lines are written to y.
#define BATCH_VECTORS 32
#define LINE_VECTORS 2
#define LINE (LINE_VECTORS * WIDTH)

typedef union {
  real_vector whole[BATCH_VECTORS + 2 * LINE_VECTORS];
  REAL element[(BATCH_VECTORS + 2 * LINE_VECTORS) * WIDTH];
} kept_batch;

SUM scan_chunk(__global const REAL* x, __global REAL* y, ulong first, ulong last, SUM position) {
  kept_batch batch;
  // The batch starts where a line of y does, so its first `foreign` elements are an earlier chunk's.
  uint foreign = position % LINE;
  __global REAL* out = y + (position - foreign);
  REAL* end = batch.element + foreign;
  const ulong vectors = last / WIDTH;
  for (ulong index = first / WIDTH; index < vectors;) {
    const ulong batch_end = min(index + BATCH_VECTORS, vectors);
#pragma unroll 4
    for (; index < batch_end; ++index) {
      end = keep_lanes(read_in_order((__global const real_vector*)x, index), end);
    }
    const uint lines = (uint)(end - batch.element) / LINE;
    if (lines == 0) continue;
    uint vector = 0;
    if (foreign > 0) {
      for (; foreign < LINE; ++foreign) out[foreign] = batch.element[foreign];
      foreign = 0;
      vector = LINE_VECTORS;
    }
    for (; vector < lines * LINE_VECTORS; ++vector) {
      store_vector(batch.whole[vector], (__global real_vector*)out + vector);
    }
    for (uint part = 0; part < LINE_VECTORS; ++part) batch.whole[part] = batch.whole[vector + part];
    out += lines * LINE;
    end -= lines * LINE;
  }
  end = keep_lanes(gather(x, 0, 1, vectors, last, 0), end);
  const uint rest = end - batch.element;
  for (uint index = foreign; index < rest; ++index) out[index] = batch.element[index];
  finish_stores();
  return out - y + rest;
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
    store_vector(scan_vector(read_in_order((__global const real_vector*)x, index), &carry),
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
