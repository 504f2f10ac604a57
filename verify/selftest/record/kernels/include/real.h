#include "deep/factor.h" /* Found beside this file,
                            and not through -I. */
typedef float real;
