// Writes the last element of y, and the one behind it.
__kernel void overrun(__global uint* y, uint size) {
  y[size - 1] = 1;
  y[size] = 1;
}
