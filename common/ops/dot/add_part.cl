__kernel void add_part(__global const T* part, __global T* result, ulong index) {
  result[index] += *part;
}
