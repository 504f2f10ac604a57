// The run-time library of a sanitized kernel, which source/rewriter.hpp has made call it.
//
// Bounds. Each access comes with the region of the array that its pointer was made from, and is
// skipped if it lies outside.
//
// Races. Each granule of shared memory (1, 2 or 4 bytes) has a cell of records in the launch's
// state: its last plain write, two of its reads, and, if the kernel has any, two of its atomic
// updates. A record says who made the access, where, and after how many barriers. Two records are
// concurrent if they are of different work-groups, or of different work-items with no barrier
// between. Whichever access comes second finds the other's record, so the order in which the driver
// runs the work-items does not matter. Two reads or updates are enough, since the work-item that
// comes next can have made only one of them.
//
// launch_state.cpp lays the state out, and defines the CLG_ names that are not defined here.

#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

// One copy serves all accesses. That keeps compiles short, and barriers' surroundings simple.
#define CLG_SHARED __attribute__((noinline))

// The marks for line coverage.
#define CLG_CHOICE(first_stretch, condition) condition
#define CLG_REACH(stretch)

// A GPU numbers local memory differently in generic pointers, so then all numbers are generic.
#define CLG_CONSTANT_ADDRESS(pointer) ((ulong)(size_t)(pointer))
#if __OPENCL_C_VERSION__ >= 200
// No macro tells on every driver whether pointers are generic.
typedef __typeof__(__builtin_choose_expr(__builtin_types_compatible_p(void*, __private void*),
                                         (size_t)0, (const volatile void*)0)) clg_any_pointer;
#define CLG_ADDRESS(pointer) ((ulong)(size_t)(clg_any_pointer)(pointer))
#else
#define CLG_ADDRESS(pointer) ((ulong)(size_t)(pointer))
#endif

enum { CLG_GLOBAL = 1, CLG_LOCAL, CLG_CONSTANT, CLG_PRIVATE, CLG_GENERIC };
enum { CLG_READS = 1, CLG_WRITES = 2, CLG_ATOMIC = 4, CLG_PADDED = 8, CLG_IN_LOCAL = 16 };

#define CLG_UNIT(field) (1UL << CLG_##field##_SHIFT)
#define CLG_MOST(field) ((1UL << CLG_##field##_BITS) - 1)
#define CLG_GET(field, record) (((record) >> CLG_##field##_SHIFT) & CLG_MOST(field))

typedef volatile __global ulong* clg_words;

typedef struct {
  ulong base;
  ulong size;
  ulong tracked;  // How many of its first bytes have cells.
  clg_words cells;
  uint array;
  uint space;
} clg_region;

typedef struct {
  clg_words state;
  clg_words slot;  // This work-group's part of the state; null if it has none.
  uint item;       // Within the work-group.
  uint group;
  uint item_bits;
  uint barriers;

  // What this work-item's records start from, at this moment. Zero if it makes none.
  ulong local_stamp;
  ulong global_stamp;
  clg_region arrays[CLG_LAUNCH_ARRAYS + 1];
} clg_context;

#define CLG_WHO(clg) upsample((clg)->group, (clg)->item)

// Counts a finding. The first one at a site leaves the details.
CLG_SHARED void clg_report(clg_words state, uint site, uint kind, uint array, ulong who,
                           ulong place, ulong other, ulong extent) {
  clg_words entry = state + CLG_LOG + (site * CLG_KINDS + kind) * CLG_ENTRY_WORDS;
  volatile __global uint* count = (volatile __global uint*)entry;
  if (*count >= CLG_MOST_COUNTED || atomic_inc(count) > 0) return;
  entry[1] = array;
  entry[2] = who;
  entry[3] = place;
  entry[4] = other;
  entry[5] = extent;
}

// Returns what the word held. Without the extension, a simultaneous access may go unseen.
CLG_INLINE ulong clg_replace(clg_words word, ulong expected, ulong wanted) {
#ifdef cl_khr_int64_base_atomics
  return atom_cmpxchg(word, expected, wanted);
#else
  *word = wanted;
  return expected;
#endif
}

CLG_INLINE bool clg_share_sub_group(clg_words state, ulong one, ulong other, uint item_bits) {
  const uint first = CLG_GET(WHO, one);
  const uint second = CLG_GET(WHO, other);
  const uint items = (1u << item_bits) - 1;
  const uint width = state[CLG_SUB_GROUP_SIZE];
  return (first ^ second) <= items && (first & items) / width == (second & items) / width;
}

CLG_INLINE bool clg_concurrent(clg_words state, ulong own, ulong other, uint item_bits) {
  const uint difference = CLG_GET(WHO, own ^ other);
  if (other == 0 || difference == 0) return false;
  if (difference >> item_bits != 0) return true;
  if (CLG_GET(EPOCH, own ^ other) != 0) return false;
#if CLG_HAS_SUB_GROUP_BARRIERS
  if (CLG_GET(SUB_EPOCH, own ^ other) != 0 || CLG_GET(SUB_EPOCH, own) == CLG_MOST(SUB_EPOCH)) {
    return !clg_share_sub_group(state, own, other, item_bits);
  }
#endif
  return true;
}

CLG_INLINE bool clg_conflict(clg_words state, ulong own, ulong other, uint item_bits) {
  return !CLG_GET(ATOMIC, own & other) && clg_concurrent(state, own, other, item_bits);
}

// The records of a cell.
enum { CLG_LAST_WRITE, CLG_TWO_READS, CLG_TWO_UPDATES = 3 };

// Keeps `own` in a pair of records, unless two that are concurrent with it stand there already.
CLG_INLINE void clg_note_in_pair(clg_words state, clg_words pair, ulong own, uint item_bits) {
  ulong first = pair[0];
  // Of a work-item's own reads between two barriers, a plain one can race with more.
  const bool is_known = (first ^ own) >> CLG_SUB_EPOCH_SHIFT == 0 && !CLG_GET(ATOMIC, first & ~own);
  if (!is_known && !clg_concurrent(state, own, first, item_bits)) {
    first = clg_replace(pair, first, own);
  }
  if (!clg_concurrent(state, own, first, item_bits)) return;
  // One of another sub-group or work-group is worth more than a second one of the same.
  // Many may try at once, and a plain store could replace a better one that has just come.
  for (int attempt = 0; attempt < 3; ++attempt) {
    const ulong second = pair[1];
    const bool is_better =
        clz(first ^ own) < clz(first ^ second) || !clg_concurrent(state, own, second, item_bits);
    if (!is_better || clg_replace(pair + 1, second, own) == second) return;
  }
}

// Of the records from `first` up to `end` that `own` races with, the farthest work-item's; or zero.
CLG_INLINE ulong clg_rival(clg_words state, clg_words cell, int first, int end, ulong own,
                           uint item_bits) {
  ulong rival = own;
#pragma unroll
  for (int record = CLG_LAST_WRITE; record < CLG_CELL_WORDS; ++record) {
    const ulong other = record >= first && record < end ? cell[record] : 0;
    if (clg_conflict(state, own, other, item_bits) && (own ^ other) > (own ^ rival)) rival = other;
  }
  return rival == own ? 0 : rival;
}

// These note an access in `cell`, and return the record of one that it races with, or zero.

CLG_INLINE ulong clg_note_read(clg_words state, clg_words cell, ulong own, uint item_bits) {
  clg_note_in_pair(state, cell + CLG_TWO_READS, own, item_bits);
  const ulong last = cell[CLG_LAST_WRITE];
  if (!CLG_GET(REPEATED, last) && clg_concurrent(state, own, last, item_bits)) return last;
  return clg_rival(state, cell, CLG_TWO_UPDATES, CLG_CELL_WORDS, own, item_bits);
}

CLG_INLINE ulong clg_note_update(clg_words state, clg_words cell, ulong own, uint item_bits) {
  clg_note_in_pair(state, cell + CLG_TWO_UPDATES, own, item_bits);
  return clg_rival(state, cell, CLG_LAST_WRITE, CLG_TWO_UPDATES, own, item_bits);
}

// A write of the value that the last one has stored harms no reader, and is marked as REPEATED.
CLG_INLINE ulong clg_note_write(clg_words state, clg_words cell, ulong own, uint item_bits) {
  const bool was_updated = CLG_CELL_WORDS > CLG_TWO_UPDATES && cell[CLG_TWO_UPDATES] != 0;
  ulong last = cell[CLG_LAST_WRITE];
  bool is_same;
  for (int attempt = 0; attempt < 3; ++attempt) {
    const bool is_concurrent = clg_concurrent(state, own, last, item_bits);
    is_same = last != 0 && CLG_GET(VALUE, own ^ last) == 0 && (is_concurrent || !was_updated);
    // Many work-items may write here at once, and one record speaks for them all.
    if (is_same && is_concurrent && CLG_GET(REPEATED, last)) break;
    const bool is_repeated =
        is_same && (CLG_GET(REPEATED, last) || (own ^ last) >> CLG_EPOCH_SHIFT != 0);
    const ulong found = clg_replace(cell, last, own | (is_repeated ? CLG_UNIT(REPEATED) : 0));
    if (found == last || attempt == 2) break;
    last = found;
  }
  if (!is_same && clg_concurrent(state, own, last, item_bits)) return last;
  return clg_rival(state, cell, is_same ? CLG_TWO_UPDATES : CLG_TWO_READS, CLG_CELL_WORDS, own,
                   item_bits);
}

// Looks for races and unset memory in each granule of an access. `own` is its record, without the
// value. `stored` has the bytes that it writes, where those are known.
CLG_SHARED void clg_track(clg_words state, clg_words cells, ulong own, ulong who, uint item_bits,
                          uint array, ulong offset, uint size, uint how, uint lane_size, uint lanes,
                          __private const uchar* stored) {
  const uint shift =
      how & CLG_IN_LOCAL ? CLG_LOCAL_GRANULE_SHIFT : state[CLG_GLOBAL_GRANULE_SHIFT_AT];
  clg_words cell = cells + (offset >> shift) * CLG_CELL_WORDS;
  ulong other = 0;
  uint raced_at = 0;
  uint unset_at = size;
  bool is_partly_set = false;
  for (uint at = 0; at < size; at += 1 << shift, cell += CLG_CELL_WORDS) {
    if (lane_size != 0 && (lanes >> (at / lane_size) & 1) == 0) continue;
    if (how & CLG_READS && how & CLG_IN_LOCAL) {
      const bool is_set = cell[CLG_LAST_WRITE] != 0 ||
                          (CLG_CELL_WORDS > CLG_TWO_UPDATES && cell[CLG_TWO_UPDATES] != 0);
      if (!is_set) unset_at = min(unset_at, at);
      is_partly_set |= is_set;
    }
    ulong found;
    if (!(how & CLG_WRITES)) {
      found = clg_note_read(state, cell, own, item_bits);
    } else if (CLG_CELL_WORDS > CLG_TWO_UPDATES && how & CLG_ATOMIC) {
      found = clg_note_update(state, cell, own, item_bits);
    } else {
      uint value = stored == 0 ? CLG_GET(WHO, own) : 0;
      for (uint byte = 0; stored != 0 && byte < 1 << shift; ++byte) {
        value = value << 8 | stored[at + byte];
      }
      const ulong hash = (value ^ value >> 15) * 0x9E3779B1u >> (32 - CLG_VALUE_BITS);
      found = clg_note_write(state, cell, own | hash << CLG_VALUE_SHIFT, item_bits);
    }
    if (other == 0 && found != 0) other = found, raced_at = at;
  }
  const uint site = CLG_GET(SITE, own);
  if (other != 0) {
    // Lockstep orders two statements, but not the work-items within one.
    const bool is_lockstep =
        CLG_GET(SITE, other) != site && clg_share_sub_group(state, own, other, item_bits);
    clg_report(state, site, is_lockstep ? CLG_LOCKSTEP : CLG_RACE, array, who, offset + raced_at,
               other, 0);
  }
  // A struct or a vector is rightly copied with its padding, and with parts that are not used.
  if (CLG_CHECKS_UNSET && unset_at < size && !(how & CLG_PADDED && is_partly_set)) {
    clg_report(state, site, CLG_UNSET, array, who, offset + unset_at, 0, 0);
  }
}

CLG_INLINE clg_region clg_variable(uint array, ulong base, ulong size) {
  clg_region made;
  made.base = base;
  made.size = size;
  made.tracked = 0;
  made.cells = 0;
  made.array = array;
  made.space = CLG_PRIVATE;
  return made;
}

#define CLG_UNTRACED clg_variable(CLG_NO_ARRAY, 0, ~0UL)

// For a parameter, whose `size` is given as zero, or a variable in local memory. A size that the
// compiler knows lets it drop many checks.
CLG_INLINE clg_region clg_add_array(__private clg_context* clg, uint array, ulong base, uint space,
                                    ulong size) {
  __global const ulong* facts = (__global const ulong*)clg->state + CLG_ARRAYS + 4 * array;
  clg_region made = clg_variable(array, space == CLG_LOCAL ? base : base - facts[3], size != 0 ? size : facts[0]);
  made.space = space;
  made.tracked = space == CLG_LOCAL && clg->slot == 0 ? 0 : facts[1];
  made.cells = (space == CLG_LOCAL ? clg->slot : clg->state) + facts[2];
  return clg->arrays[array] = made;
}

// The index of the array in which `address` lies, or else the number of arrays.
CLG_SHARED uint clg_find_array(__private const clg_region* arrays, ulong address, uint space) {
  uint array = 0;
  for (; array < CLG_LAUNCH_ARRAYS; ++array) {
    const uint own = arrays[array].space;
    const bool may_match = space == CLG_GENERIC ? own <= CLG_LOCAL : own == space;
    if (may_match && address - arrays[array].base < arrays[array].size) break;
  }
  return array;
}

// The region of an untraced pointer. Only in some spaces are all arrays known, so that an address
// in none of them is stray.
CLG_INLINE clg_region clg_traced(__private clg_context* clg, clg_region region, ulong address,
                                 uint space) {
#if CLG_HAS_UNTRACED_POINTERS
  if (region.array != CLG_NO_ARRAY || space == CLG_PRIVATE) return region;
  const uint array = clg_find_array(clg->arrays, address, space);
  if (array < CLG_LAUNCH_ARRAYS) return clg->arrays[array];
  if (space == CLG_LOCAL || (space == CLG_GLOBAL && !CLG_HAS_GLOBAL_VARIABLES)) region.size = 0;
#endif
  return region;
}

CLG_INLINE bool clg_check_bounds(__private clg_context* clg, uint site, clg_region region,
                                 ulong offset, ulong size, uint alignment) {
  const bool is_inside = size <= region.size && offset <= region.size - size;
  if (is_inside && offset % alignment == 0) return true;
  clg_report(clg->state, site, is_inside ? CLG_MISALIGNED : CLG_STRAY, region.array, CLG_WHO(clg),
             offset, is_inside ? alignment : size, region.size);
  return false;
}

CLG_INLINE void clg_check_races(__private clg_context* clg, uint site, clg_region region,
                                ulong offset, uint size, uint how, uint lane_size, uint lanes,
                                __private const uchar* stored) {
  const bool is_local = region.space == CLG_LOCAL;
  const ulong stamp = is_local ? clg->local_stamp : clg->global_stamp;
  if (offset >= region.tracked || stamp == 0) return;
  clg_track(clg->state, region.cells, stamp | site | (how & CLG_ATOMIC ? CLG_UNIT(ATOMIC) : 0),
            CLG_WHO(clg), clg->item_bits, region.array, offset,
            min((ulong)size, region.tracked - offset), how | (is_local ? CLG_IN_LOCAL : 0),
            lane_size, lanes, stored);
}

// Whether the access may be made.
CLG_INLINE bool clg_check(__private clg_context* clg, uint site, clg_region region, ulong address,
                          uint space, uint size, uint alignment, uint how, uint lane_size,
                          uint lanes, __private const uchar* stored) {
  region = clg_traced(clg, region, address, space);
  const ulong offset = address - region.base;
  if (!clg_check_bounds(clg, site, region, offset, size, alignment)) return false;
  if (space != CLG_PRIVATE && space != CLG_CONSTANT) {
    clg_check_races(clg, site, region, offset, size, how, lane_size, lanes, stored);
  }
  return true;
}

// For an access that several work-items make together, to `count` elements that lie `stride` apart.
// All get the same answer. This work-item's own elements are number `first`, and every `step`th.
CLG_INLINE bool clg_check_elements(__private clg_context* clg, uint site, clg_region region,
                                   ulong address, uint space, uint size, uint alignment, uint how,
                                   ulong count, ulong stride, ulong first, ulong step) {
  if (count == 0) return true;
  region = clg_traced(clg, region, address, space);
  const ulong offset = address - region.base;
  const ulong span = mad_sat(count - 1, mad_sat(stride, (ulong)size, 0UL), (ulong)size);
  if (!clg_check_bounds(clg, site, region, offset, span, alignment)) return false;
  for (ulong at = first; at < count && region.tracked > 0; at += step) {
    clg_check_races(clg, site, region, offset + at * stride * size, size, how, 0, 0, 0);
  }
  return true;
}

CLG_INLINE bool clg_check_pixel(__private clg_context* clg, uint site, uint image, uint dimensions,
                                uint x, uint y, uint z, uint width, uint height, uint depth) {
  if (x < width && y < height && z < depth) return true;
  clg_report(clg->state, site, CLG_OUTSIDE_IMAGE, image, CLG_WHO(clg), upsample(y, x),
             upsample(depth << 2 | dimensions, z), upsample(height, width));
  return false;
}

CLG_INLINE void clg_check_set(__private clg_context* clg, uint site, uint variable, bool is_set) {
  if (!is_set) clg_report(clg->state, site, CLG_UNSET, variable, CLG_WHO(clg), 0, 0, 0);
}

// Before a barrier, each work-item writes down where it is. After it, each compares that with its
// neighbour's word. There are two sets of words, since the neighbour may be at the next barrier.
#define CLG_PROGRESS(clg, item) (clg)->slot[1 + 2 * (item) + (clg)->barriers % 2]

CLG_INLINE void clg_arrive(__private clg_context* clg, uint site) {
  ++clg->barriers;
  if (clg->slot != 0) CLG_PROGRESS(clg, clg->item) = upsample(clg->barriers, site);
}

CLG_INLINE ulong clg_next_epoch(__private clg_context* clg, ulong stamp) {
  if (stamp == 0) return 0;
  if (CLG_GET(EPOCH, stamp) < CLG_MOST(EPOCH)) {
    return (stamp >> CLG_EPOCH_SHIFT << CLG_EPOCH_SHIFT) + CLG_UNIT(EPOCH);
  }
  clg->state[CLG_HAS_TOO_MANY_BARRIERS] = 1;
  return 0;
}

CLG_INLINE void clg_leave(__private clg_context* clg, uint site, uint fences) {
  if (fences & CLK_LOCAL_MEM_FENCE) clg->local_stamp = clg_next_epoch(clg, clg->local_stamp);
  if (fences & CLK_GLOBAL_MEM_FENCE) clg->global_stamp = clg_next_epoch(clg, clg->global_stamp);
  if (clg->slot == 0) return;
  const uint items = get_local_size(0) * get_local_size(1) * get_local_size(2);
  const uint neighbour = clg->item + 1 == items ? 0 : clg->item + 1;
  if (CLG_PROGRESS(clg, neighbour) != upsample(clg->barriers, site)) {
    clg_report(clg->state, site, CLG_BARRIER, CLG_NO_ARRAY, upsample(clg->group, neighbour), 0,
               CLG_NO_ARRAY, 0);
  }
}

CLG_INLINE ulong clg_next_sub_epoch(ulong stamp) {
  const bool can_count = stamp != 0 && CLG_GET(SUB_EPOCH, stamp) < CLG_MOST(SUB_EPOCH);
  return can_count ? stamp + CLG_UNIT(SUB_EPOCH) : stamp;
}

CLG_INLINE void clg_leave_sub_group(__private clg_context* clg, uint fences) {
  if (fences & CLK_LOCAL_MEM_FENCE) clg->local_stamp = clg_next_sub_epoch(clg->local_stamp);
  if (fences & CLK_GLOBAL_MEM_FENCE) clg->global_stamp = clg_next_sub_epoch(clg->global_stamp);
}

// The driver has sent this work-item one `way` of a branch, and `clg_way` is the one that it chose.
// They differ if the work-items disagree and the branch decides on a barrier, or if the driver has
// miscompiled it.
#define CLG_WENT(way, kind, site, branch_site)                                                   \
  ((clg_way != way ? clg_report(clg->state, site, kind, CLG_NO_ARRAY, CLG_WHO(clg), way,         \
                                branch_site, 0)                                                  \
                   : (void)0),                                                                   \
   way)

#if __OPENCL_C_VERSION__ >= 200 && defined(__opencl_c_generic_address_space)
#define CLG_USUAL_LOCAL_SIZE get_enqueued_local_size
#else
#define CLG_USUAL_LOCAL_SIZE get_local_size
#endif

// Only some work-groups get a slot: evenly spaced ones, and the last, where edges are.
CLG_INLINE void clg_start(__private clg_context* clg, __global ulong* state) {
  const uint groups = get_num_groups(0) * get_num_groups(1) * get_num_groups(2);
  const uint items = CLG_USUAL_LOCAL_SIZE(0) * CLG_USUAL_LOCAL_SIZE(1) * CLG_USUAL_LOCAL_SIZE(2);
  clg->state = state;
  clg->item =
      get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2));
  clg->group =
      get_group_id(0) + get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * get_group_id(2));
  clg->item_bits = 32 - clz(items - 1);
  clg->barriers = 0;
  clg->slot = 0;
#if CLG_USES_SLOTS
  const uint slots = state[CLG_SLOTS];
  const uint spacing = groups <= slots ? 1 : (groups + slots - 2) / (slots - 1) | 1;
  const bool is_last = clg->group == groups - 1;
  if ((is_last || clg->group % spacing == 0) && items <= state[CLG_SLOT_ITEMS]) {
    const uint slot = is_last ? slots - 1 : clg->group / spacing;
    clg->slot = state + state[CLG_FIRST_SLOT] + slot * state[CLG_SLOT_WORDS];
    clg->slot[0] = clg->group;
    CLG_PROGRESS(clg, clg->item) = 1;
    if (clg->item == 0) atomic_inc((volatile __global uint*)(state + CLG_GROUPS_WITH_SLOTS));
  }
#endif
  clg->local_stamp = clg->item * CLG_UNIT(WHO) + CLG_UNIT(EPOCH);
  const ulong who = (ulong)clg->group << clg->item_bits | clg->item;
  clg->global_stamp = who <= CLG_MOST(WHO) ? who * CLG_UNIT(WHO) + CLG_UNIT(EPOCH) : 0;
#pragma unroll
  for (uint array = 0; array < CLG_LAUNCH_ARRAYS; ++array) clg->arrays[array] = clg_variable(0, 0, 0);
#if CLG_USES_SUB_GROUPS
  // By each work-item, since any may be the first to need it.
  if (clg->state[CLG_SUB_GROUP_SIZE] != get_max_sub_group_size()) {
    clg->state[CLG_SUB_GROUP_SIZE] = get_max_sub_group_size();
  }
#endif
  if (clg->item != 0 || clg->group != 0) return;
  state[CLG_LOCAL_SIZE] = get_local_size(0);
  state[CLG_LOCAL_SIZE + 1] = get_local_size(1);
  state[CLG_LOCAL_SIZE + 2] = get_local_size(2);
  state[CLG_GROUP_COUNT] = get_num_groups(0);
  state[CLG_GROUP_COUNT + 1] = get_num_groups(1);
  state[CLG_GROUP_COUNT + 2] = get_num_groups(2);
}

#define CLG_START                          \
  clg_context clg_own;                     \
  __private clg_context* clg = &clg_own;   \
  clg_start(clg, clg_state)
