// Reads a buffer that is far larger than any cache. Reading, not writing, leaves the caches clean:
// else the timed call would pay for writing these lines back.
__kernel void evict(__global uint4* lines) {
  const uint4 line = lines[get_global_id(0)];
  // Never true, but the compiler cannot know.
  if ((line.x | line.y | line.z | line.w) == 0) lines[get_global_id(0)] = 1;
}
