// Copies `n` elements to memory that the host reads while the kernel runs. The work-groups take the
// pieces in order, and after each one write the launch's number to that piece's word of `arrivals`.
//
// The host defines PIECE, in vectors.

KERNEL download(__global const real_vector* restrict from, __global real_vector* restrict to, ulong n,
                __global ulong* arrivals, ulong launch) {
  for (ulong piece = get_group_id(0); piece * PIECE * WIDTH < n; piece += get_num_groups(0)) {
    const ulong end = min((piece + 1) * PIECE, n / WIDTH);
#pragma unroll 4
    for (ulong index = piece * PIECE + get_local_id(0); index < end; index += GROUP) {
      to[index] = from[index];
    }
    if (get_local_id(0) == 0 && end < (piece + 1) * PIECE) {
      store_part((__global REAL*)to, end, n, gather((__global const REAL*)from, 0, 1, end, n, 0));
    }
    global_barrier();
    if (get_local_id(0) == 0) release_to_host(arrivals + piece, launch);
  }
}
