// Adds n amounts to a few counters. The fewer there are, the more work-items meet at each.

__kernel void add_plain(__global const uint* amounts, __global uint* totals, uint n, uint counters) {
  for (uint i = 0; i < n; ++i) totals[i % counters] += amounts[i];
}

__kernel void add_atomically(__global const uint* amounts, __global uint* totals, uint n,
                             uint counters) {
  const uint i = get_global_id(0);
  if (i < n) atomic_add(&totals[i % counters], amounts[i]);
}
