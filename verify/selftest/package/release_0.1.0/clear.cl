__kernel void clear(__global T* y) { y[get_global_id(0)] = 0; }
