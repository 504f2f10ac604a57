// Each work-item adds up `reads` of its work-group's 256 vectors, starting with its own.

__kernel void sum_plain(__global const uint4* values, __global uint4* sums, uint reads) {
  const size_t first = get_global_id(0) / 256 * 256;
  uint4 sum = 0;
  for (uint i = 0; i < reads; ++i) sum += values[first + (get_global_id(0) + i) % 256];
  sums[get_global_id(0)] = sum;
}

// Neighbouring work-items read neighbouring vectors, so no bank of the local memory is asked twice
// at once. The vectors are stored twice in a row, which keeps the wrap-around out of the loop.
__kernel void sum_local(__global const uint4* values, __global uint4* sums, uint reads) {
  __local uint4 twice[512];
  const uint own = get_local_id(0);
  twice[own] = twice[own + 256] = values[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  uint4 sum = 0;
#pragma unroll 16
  for (uint i = 0; i < reads; ++i) sum += twice[own + i];
  sums[get_global_id(0)] = sum;
}
