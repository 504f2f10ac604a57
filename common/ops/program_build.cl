// Each build has its own SALT, so no cache holds it, and y equals x only if that build ran.
__kernel void copy_if_salted(__global const T* x, __global T* y, ulong salt, ulong n) {
  if (get_global_id(0) < n) y[get_global_id(0)] = x[get_global_id(0)] ^ (T)(salt != SALT);
}
