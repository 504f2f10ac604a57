kernel void twice(global const T* x, global T* y, ulong reads, ulong writes) {
  const size_t i = get_global_id(0);
  if (i < writes) y[i] = i < reads ? 2 * x[i] : 0;
}

kernel void copy(global const T* x, global T* y) { y[get_global_id(0)] = x[get_global_id(0)]; }

kernel void reads_past(global const T* x, global T* y) {
  const size_t i = get_global_id(0);
  volatile T beyond = x[i + 1];
  y[i] = x[i];
}

#ifdef WARNS
#warning a planted warning
#endif

kernel void build_facts(global int* y) {
  y[0] = __OPENCL_C_VERSION__;
  y[1] = sizeof(T);
}
