// What scan_cpu.cl and scan_gpu.cl compute. copy_if is a scan too: the number of kept elements before
// an element is its position in the output.
//
// The host defines JOB as one of these:
#define INCLUSIVE_SUMS 0
#define EXCLUSIVE_SUMS 1
#define COPY_POSITIVE 2

#define IS_KEPT(value) ((value) > 0)

// What an element adds to the running sum. The 0 that pads a vector adds nothing.
SUM weight(REAL value) { return JOB == COPY_POSITIVE ? (SUM)IS_KEPT(value) : (SUM)value; }
