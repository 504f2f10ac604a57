// Each MODE is a way for a configuration to go wrong, and would be the fastest if it did not.
enum { slow, fast, wrong, crashes, hangs, does_not_compile, too_large };

#if MODE == 5
#error this mode does not compile
#endif

uint churn(uint value, int rounds) {
  for (int round = 0; round < rounds; ++round) value = value * value + 12345u;
  return value;
}

kernel void plain(global const uint* x, global uint* y) {
  y[get_global_id(0)] = x[get_global_id(0)] + 1;
}

kernel void planted(global const uint* x, global uint* y, int rounds, int zero) {
  const size_t i = get_global_id(0);
  if (MODE == crashes) y[i + ((size_t)1 << 45)] = 1;
  while (MODE == hangs && ((volatile global const uint*)x)[i] * zero == 0) {
  }
  const uint wasted = churn(x[i], MODE == slow ? 10 * rounds : MODE == fast ? rounds : 0);
  y[i] = x[i] + (MODE == wrong && i == 77 ? 2 : 1) + wasted * zero;
}
