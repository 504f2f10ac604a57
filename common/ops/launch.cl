__kernel void write_mark(__global T* y, T mark, ulong n) {
  if (get_global_id(0) < n) y[get_global_id(0)] = mark;
}
