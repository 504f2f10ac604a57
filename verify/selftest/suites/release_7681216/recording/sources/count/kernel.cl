kernel void scale(global const float* x, global float* y, float a) { y[get_global_id(0)] = a * x[get_global_id(0)]; }
kernel void count(global const float* x, global int* total) { if (x[get_global_id(0)] > 0) atomic_inc(total); }
