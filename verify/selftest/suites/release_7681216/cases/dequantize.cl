// Expands weights that are stored as blocks of 32 bytes with one scale, as in language models. It
// only loads and stores `half`, so it runs on devices that cannot calculate with it.

typedef struct {
  ushort scale;  // The bits of a half.
  char levels[32];
} block;

float scale_of(__global const block* from) { return vload_half(0, (__global const half*)&from->scale); }

__kernel void dequantize_plain(__global const block* blocks, __global half* weights, ulong count) {
  const size_t i = get_global_id(0);
  if (i < 32 * count) vstore_half(scale_of(blocks + i / 32) * blocks[i / 32].levels[i % 32], i, weights);
}

// Eight weights for each work-item.
__kernel void dequantize_vector(__global const block* blocks, __global half* weights, ulong count) {
  const size_t i = get_global_id(0);
  if (i >= 4 * count) return;
  __global const block* own = blocks + i / 4;
  vstore_half8(scale_of(own) * convert_float8(vload8(i % 4, own->levels)), i, weights);
}
