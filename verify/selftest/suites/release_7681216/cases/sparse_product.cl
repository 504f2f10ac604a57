// y = A * x, for a matrix in compressed sparse rows: row r has the entries from row_starts[r] up to
// row_starts[r + 1].

// LANES work-items share a row, so that they read neighbouring entries. Their sums meet in local
// memory.
__kernel void sparse_product(__global const int* row_starts, __global const int* columns,
                             __global const float* values, __global const float* x,
                             __global float* y, int rows, __local float* sums) {
  const int row = get_global_id(0) / LANES;
  const int lane = get_global_id(0) % LANES;
  float sum = 0;
  if (row < rows) {
    for (int entry = row_starts[row] + lane; entry < row_starts[row + 1]; entry += LANES) {
      sum += values[entry] * x[columns[entry]];
    }
  }
  sums[get_local_id(0)] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (row >= rows || lane > 0) return;
  for (int other = 1; other < LANES; ++other) sum += sums[get_local_id(0) + other];
  y[row] = sum;
}
