// One work-item visits a table's 128-byte lines in a scattered order, and adds up a word of each.

// With a power of two of lines, this visits all of them before it repeats one.
uint line_after(uint line, uint lines) { return (line * 1664525 + 1013904223) & (lines - 1); }

__kernel void visit_plain(__global const uint* table, __global uint* total, uint lines, uint loads) {
  uint sum = 0;
  for (uint i = 0, line = 0; i < loads; ++i, line = line_after(line, lines)) sum += table[32 * line];
  *total = sum;
}

// `zero` is 0, which the compiler cannot know. So each address has to wait for the load before it.
__kernel void visit_in_turn(__global const uint* table, __global uint* total, uint lines, uint loads,
                            uint zero) {
  uint sum = 0;
  uint word = 0;
  for (uint i = 0, line = 0; i < loads; ++i, line = line_after(line, lines)) {
    word = table[32 * line + (word & zero)];
    sum += word;
  }
  *total = sum;
}
