#include "planted_types.h"

__kernel void copy_bytes(__global const uchar* x, __global uchar* y, ulong bytes, long spoiled) {
  const long i = get_global_id(0);
  if (i < bytes) y[i] = i == spoiled ? ~x[i] : x[i];
}

#ifdef WITH_IMAGES
__kernel void brighten(__read_only image2d_t from, sampler_t how, __write_only image2d_t to,
                       float gain, real bias) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(to, at, gain * read_imagef(from, how, at) + bias);
}
#endif
