// These results depend on a buffer's address, so they differ between any two processes. A real race
// would show only now and then on two cores.

uint accident(global void* buffer) { return (ulong)buffer / 128 % 1000003; }

kernel void any_order(global int* out) {
  const uint count = get_global_size(0);
  out[(get_global_id(0) + accident(out)) % count] = get_global_id(0) + 5;
}

kernel void rounding(global float* out, global int* exact) {
  out[get_global_id(0)] = 1.0f + (accident(out) >> get_global_id(0) % 20 & 1) * FLT_EPSILON;
  exact[get_global_id(0)] = 9;
}

kernel void arbitrary(global int* out) { out[get_global_id(0)] = accident(out); }
