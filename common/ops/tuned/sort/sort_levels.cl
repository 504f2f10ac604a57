// The kernels that take the levels of the sort that sort_parts.cl describes. Each step of a level is
// divided into as many shares as there are work-groups, and must end before the next begins.
//
// Without SINGLE_PASS each step is a launch. The host cannot know how many levels the keys need, so it
// launches one for each of their digits, and the later ones usually find an empty list. With SINGLE_PASS
// one launch takes all levels, and ends at the first empty list.

#if SINGLE_PASS

// `progress` counts the shares, of all steps in order, that have been claimed and that are finished.
// A work-group waits only for shares that were claimed before its own, and so for running work-groups.
#define CLAIMED 0
#define FINISHED 1
#define NO_SHARE UINT_MAX

// Returns the number of the next share once its step may begin, or NO_SHARE after the last step.
uint claim_share(__global ulong* progress, __global uint* lengths) {
  const uint shares = get_num_groups(0);
  const uint number = (uint)atom_inc(progress + CLAIMED);
  while (atomic_load_word(progress + FINISHED) < number - number % shares) {
  }
  device_fence();
  const uint level = number / shares / 2;
  if (level < LEVELS && atomic_add(lengths + level, 0) > 0) return number;
  // Each work-group gets here once. The last one resets `progress` for the next launch.
  if (((uint)atom_inc(progress + FINISHED) + 1) % shares == 0) {
    atomic_store_word(progress + CLAIMED, 0);
    atomic_store_word(progress + FINISHED, 0);
  }
  return NO_SHARE;
}

// clgauge: allow race in keys, spare, lists, lengths, tables: `progress` puts the steps in order
KERNEL split_levels(SORT_PARAMETERS, __global ulong* progress) {
  __local union {
    count_memory count;
    move_memory move;
  } memory;
  __local uint claimed;
  // Finishing one share and claiming the next lie between the same two barriers. With the loop's end
  // between them, PoCL 3.1 builds a kernel that hangs.
  for (bool has_had_share = false;; has_had_share = true) {
    global_barrier();
    if (get_local_id(0) == 0) {
      if (has_had_share) {
        device_fence();
        atom_inc(progress + FINISHED);
      }
      claimed = claim_share(progress, lengths);
    }
    global_barrier();
    if (claimed == NO_SHARE) break;
    const uint step = claimed / (uint)get_num_groups(0);
    const uint share = claimed % (uint)get_num_groups(0);
    if (step % 2 == 0) count_share(share, &memory.count, step / 2, SORT_ARGUMENTS);
    if (step % 2 == 1) move_share(share, &memory.move, step / 2, SORT_ARGUMENTS);
  }
}

#else

KERNEL count_digits(SORT_PARAMETERS, uint level) {
  __local count_memory memory;
  count_share(get_group_id(0), &memory, level, SORT_ARGUMENTS);
}

KERNEL plan_splits(SORT_PARAMETERS, uint level) {
  __local plan_memory memory;
  for (uint entry = get_group_id(0); entry < lengths[level]; entry += get_num_groups(0)) {
    const part tile = lists[level * list_room + entry];
    if (tile.tile_offset == 0) plan_split(tile, &memory, level, SORT_ARGUMENTS);
  }
}

KERNEL move_tiles(SORT_PARAMETERS, uint level) {
  __local move_memory memory;
  move_share(get_group_id(0), &memory, level, SORT_ARGUMENTS);
}

#endif
