// Its name and arguments differ from the built-in kernel's, so neither can stand in for the other.
__kernel void clear(__global T* y) { y[get_global_id(0)] = 0; }
