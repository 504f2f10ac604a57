// Goes through local memory, so that neighbouring work-items both read and write neighbours.
__kernel void transpose(__global const T* from, __global T* to, ulong rows, ulong columns) {
  __local T tile[TILE][TILE + 1];  // The spare column avoids bank conflicts.
  const size_t x = get_local_id(0);
  const size_t y = get_local_id(1);
  const size_t left = get_group_id(0) * TILE;
  const size_t top = get_group_id(1) * TILE;

  if (top + y < rows && left + x < columns) tile[y][x] = from[(top + y) * columns + left + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (left + y < columns && top + x < rows) to[(left + y) * rows + top + x] = tile[x][y];
}
