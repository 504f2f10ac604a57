__kernel void post(__global ulong* mailbox, ulong word) { *mailbox = word; }
