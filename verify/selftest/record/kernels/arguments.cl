// Each kind of argument, and each way to include a file.

#include <real.h>
#define QUOTE_EXPANDED(text) #text
#define QUOTE(text) QUOTE_EXPANDED(text)
#include QUOTE(BIAS_HEADER.h)
#ifdef NEVER_DEFINED
#include "missing.h"
#endif

typedef struct {
  char shift;
  float weight;
} settings;

kernel void values(global const real* in, global real* out, local real* tile, settings given,
                   int2 pair, ulong large, global int* absent) {
  tile[get_local_id(0)] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = sin(tile[15 - get_local_id(0)]) * FACTOR * given.weight + given.shift +
                          pair.y + (large >> 62) + BIAS + (absent == 0);
}

// `whole` and `same` are one buffer, and `part` is a sub-buffer of it.
kernel void aliases(global int* whole, global int* same, global int* part, global int* apart) {
  const size_t at = get_global_id(0);
  whole[at] += 1;
  same[at] *= 3;
  part[at] = whole[at];
  apart[at] = whole[at + 1024];
}

kernel void shrink(read_only image2d_t in, write_only image2d_t out, sampler_t sampler) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(out, at, read_imagef(in, sampler, convert_float2(at) / 7.0f));
}

typedef struct {
  int key;
  float value;
} keyed;

// Declares bytes for whatever it writes, as OpenCV's kernels do.
kernel void untyped(global uchar* floats, global uchar* pixels, global uchar* counts,
                    global keyed* pairs) {
  const int at = get_global_id(0);
  ((global float*)floats)[at] = sqrt(at + 0.3f);
  // Read as floats, these would be of an everyday size too.
  ((global uchar4*)pixels)[at] = (uchar4)(60 + at % 9);
  ((global int*)counts)[at] = 300 * at + 1;
  pairs[at] = (keyed){at, sqrt(at + 0.3f)};
}
