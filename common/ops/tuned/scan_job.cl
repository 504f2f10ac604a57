// What a scan is for. The host defines JOB as one of these:
#define INCLUSIVE_SUMS 0
#define EXCLUSIVE_SUMS 1
#define COPY_POSITIVE 2  // Scans the count of kept elements, to find each one's place.

#define IS_KEPT(value) ((value) > 0)

// What an element adds to the running sum. The 0 that pads a vector adds nothing.
SUM weight(REAL value) { return JOB == COPY_POSITIVE ? (SUM)IS_KEPT(value) : (SUM)value; }
