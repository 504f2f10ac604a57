// Counts how often each of the 256 values of a byte occurs.

__kernel void histogram_plain(__global const uchar* values, __global uint* counts, ulong n) {
  for (ulong i = 0; i < n; ++i) ++counts[values[i]];
}

__kernel void histogram_global(__global const uchar* values, __global uint* counts, ulong n) {
  if (get_global_id(0) < n) atomic_inc(&counts[values[get_global_id(0)]]);
}

// Each work-group counts its share in local memory, where atomics are cheap, and then adds its
// counts to the global ones.
__kernel void histogram_local(__global const uchar* values, __global uint* counts, ulong n) {
  __local uint own[256];
  for (uint bin = get_local_id(0); bin < 256; bin += get_local_size(0)) own[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (ulong i = get_global_id(0); i < n; i += get_global_size(0)) atomic_inc(&own[values[i]]);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint bin = get_local_id(0); bin < 256; bin += get_local_size(0)) {
    if (own[bin] > 0) atomic_add(&counts[bin], own[bin]);
  }
}
