// What each run-time library of an instrumented kernel starts with.

#if __OPENCL_C_VERSION__ >= 120
#define CLG_INLINE static inline __attribute__((always_inline))
#else
#define CLG_INLINE inline __attribute__((always_inline))
#endif

#define CLG_AUTO __auto_type

// A comma drops qualifiers and the address space.
#define CLG_VALUE(expression) ((void)0, (expression))
#define CLG_TYPE(expression) __typeof__(CLG_VALUE(expression))
