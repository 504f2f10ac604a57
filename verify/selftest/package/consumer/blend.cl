#include "start.h"

// y[i] = weights[0] * x[i] + ... + weights[taps - 1] * x[i + taps - 1] + BIAS
__kernel void blend(__global const T* x, __global const T* weights, __local T* near, uint taps,
                    __global T* y, ulong n) {
  for (uint tap = get_local_id(0); tap < taps; tap += get_local_size(0)) near[tap] = weights[tap];
  barrier(CLK_LOCAL_MEM_FENCE);
  const size_t i = get_global_id(0);
  if (i >= n) return;
  T sum = START + BIAS;
  for (uint tap = 0; tap < taps; ++tap) sum += near[tap] * x[i + tap];
  y[i] = sum;
}
