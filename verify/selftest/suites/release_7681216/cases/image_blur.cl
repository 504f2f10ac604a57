// A 3 x 3 Gaussian blur, with the image's edge pixels repeated outwards.

#include "image_blur.h"

__kernel void blur_plain(__read_only image2d_t from, sampler_t nearest,
                         __write_only image2d_t to, int2 size) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  if (at.x >= size.x || at.y >= size.y) return;
  float4 sum = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) {
      sum += blur_weight(dx) * blur_weight(dy) * read_imagef(from, nearest, at + (int2)(dx, dy));
    }
  }
  write_imagef(to, at, sum);
}

// A linear sampler averages the four pixels around a corner. The pixel's own four corners together
// give the same weights as above, in four reads instead of nine.
__kernel void blur_bilinear(__read_only image2d_t from, sampler_t linear,
                            __write_only image2d_t to, int2 size) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  if (at.x >= size.x || at.y >= size.y) return;
  const float2 corner = convert_float2(at);
  const float4 sum = read_imagef(from, linear, corner) +
                     read_imagef(from, linear, corner + (float2)(1, 0)) +
                     read_imagef(from, linear, corner + (float2)(0, 1)) +
                     read_imagef(from, linear, corner + (float2)(1, 1));
  write_imagef(to, at, 0.25f * sum);
}
