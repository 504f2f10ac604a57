// c = a * b, for square matrices that are stored row by row.

__kernel void product_plain(__global const float* a, __global const float* b, __global float* c,
                            int n) {
  const int column = get_global_id(0);
  const int row = get_global_id(1);
  if (row >= n || column >= n) return;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

#define GROUP_M (TILE_M / WORK_M)
#define GROUP_N (TILE_N / WORK_N)

// A work-group computes one TILE_M x TILE_N tile of c, and each work-item WORK_M x WORK_N elements
// of it. The group copies TILE_K columns of a and rows of b into local memory at a time, so each
// element that it loads serves a whole row or column of the tile. A work-item's elements lie a
// group's width apart, so that neighbouring work-items touch neighbouring addresses.
__kernel void product_tiled(__global const float* a, __global const float* b, __global float* c,
                            int n) {
  // The extra column spreads the transposing stores over the memory's banks.
  __local float a_tile[TILE_K][TILE_M + 1];
  __local float b_tile[TILE_K][TILE_N];
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  const int first_column = get_group_id(0) * TILE_N;
  const int first_row = get_group_id(1) * TILE_M;

  float sums[WORK_M][WORK_N];
  for (int i = 0; i < WORK_M; ++i) {
    for (int j = 0; j < WORK_N; ++j) sums[i][j] = 0;
  }
  for (int first_k = 0; first_k < n; first_k += TILE_K) {
    for (int at = y * GROUP_N + x; at < TILE_M * TILE_K; at += GROUP_M * GROUP_N) {
      const int row = first_row + at / TILE_K;
      const int k = first_k + at % TILE_K;
      a_tile[at % TILE_K][at / TILE_K] = row < n && k < n ? a[row * n + k] : 0;
    }
    for (int at = y * GROUP_N + x; at < TILE_K * TILE_N; at += GROUP_M * GROUP_N) {
      const int k = first_k + at / TILE_N;
      const int column = first_column + at % TILE_N;
      b_tile[at / TILE_N][at % TILE_N] = k < n && column < n ? b[k * n + column] : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE_K; ++k) {
      for (int i = 0; i < WORK_M; ++i) {
        for (int j = 0; j < WORK_N; ++j) {
          sums[i][j] += a_tile[k][y + i * GROUP_M] * b_tile[k][x + j * GROUP_N];
        }
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int i = 0; i < WORK_M; ++i) {
    for (int j = 0; j < WORK_N; ++j) {
      const int row = first_row + y + i * GROUP_M;
      const int column = first_column + x + j * GROUP_N;
      if (row < n && column < n) c[row * n + column] = sums[i][j];
    }
  }
}
