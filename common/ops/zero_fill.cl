__kernel void zero_fill(__global T* y, ulong n) {
  const size_t index = get_global_id(0);
  if (index < n) y[index] = 0;
}
