// The run-time library that notes which stretches of a kernel's source a launch reaches. The state
// has a word for each stretch. All checks of accesses and barriers are left out.

typedef struct {
  int size;
} clg_region;

typedef struct {
  volatile __global uint* is_reached;
  clg_region arrays[CLG_LAUNCH_ARRAYS + 1];
} clg_context;

// Reading first lets all cores keep the word in their caches.
CLG_INLINE bool clg_reach(__private clg_context* clg, uint stretch) {
  if (clg->is_reached[stretch] == 0) clg->is_reached[stretch] = 1;
  return true;
}

CLG_INLINE bool clg_choose(__private clg_context* clg, uint first_stretch, bool condition) {
  clg_reach(clg, first_stretch + !condition);
  return condition;
}

// It stands before a statement, with which it makes one statement.
#define CLG_REACH(stretch) if (!clg_reach(clg, stretch)) {} else
#define CLG_CHOICE(first_stretch, condition) clg_choose(clg, first_stretch, !!condition)

#define CLG_START                                             \
  clg_context clg_own = {(volatile __global uint*)clg_state}; \
  __private clg_context* clg = &clg_own

#define CLG_UNTRACED (clg->arrays[0])
#define CLG_WENT(way, kind, site, branch_site) way
#define clg_variable(array, base, size) CLG_UNTRACED
#define clg_add_array(clg, array, base, space, size) CLG_UNTRACED
#define clg_check(clg, site, region, address, space, size, alignment, how, lane, lanes, stored) true
#define clg_check_elements(clg, site, region, at, space, size, align, how, n, by, first, step) true
#define clg_check_pixel(clg, site, image, dimensions, x, y, z, width, height, depth) true
#define clg_check_set(clg, site, variable, is_set) (void)0
#define clg_arrive(clg, site) (void)0
#define clg_leave(clg, site, fences) (void)0
#define clg_leave_sub_group(clg, fences) (void)0
