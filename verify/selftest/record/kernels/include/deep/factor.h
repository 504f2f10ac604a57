#define FACTOR 1.1f
