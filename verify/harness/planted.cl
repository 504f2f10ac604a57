kernel void twice(global const T* x, global T* y, ulong reads, ulong writes) {
  const size_t i = get_global_id(0);
  if (i < writes) y[i] = i < reads ? 2 * x[i] : 0;
}
