// Each work-item takes 16 elements through STEPS dependent multiply-adds, as four sets at once, which
// is enough to hide the latency of a CPU's units.
#define VECTOR_NAME(type) type##16
#define VECTOR(type) VECTOR_NAME(type)

__kernel void multiply_add(__global const T* x, __global T* y, T factor, T addend, ulong n) {
  const ulong first = get_global_id(0) * 16;
  T lanes[16];
  for (int lane = 0; lane < 16; ++lane) lanes[lane] = first + lane < n ? x[first + lane] : 0;
  VECTOR(T) a = vload16(0, lanes);
  VECTOR(T) b = a + 1;
  VECTOR(T) c = a + 2;
  VECTOR(T) d = a + 3;
  for (int step = 0; step < STEPS; ++step) {
    a = a * factor + addend;
    b = b * factor + addend;
    c = c * factor + addend;
    d = d * factor + addend;
  }
  vstore16(a + b + c + d, 0, lanes);
  for (int lane = 0; lane < 16; ++lane) {
    if (first + lane < n) y[first + lane] = lanes[lane];
  }
}
