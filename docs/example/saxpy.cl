__kernel void saxpy(T a, __global const T* x, __global T* y, ulong n) {
  const size_t i = get_global_id(0);
  if (i < n) y[i] = a * x[i] + y[i];
}
