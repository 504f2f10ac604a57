#include <gtest/gtest.h>

#include "clgauge/memory.hpp"
#include "engine/timing/cache_evictor.hpp"

namespace clgauge {
namespace {

TEST(caches, may_hold_256_mib_on_a_gpu_that_reports_less) {
  constexpr double mib = 1 << 20;
  EXPECT_GE(largest_possible_cache(4 * mib, false), 256 * mib + 6 * block::guard_bytes);
  EXPECT_LT(largest_possible_cache(32 * mib, true), 256 * mib);
  EXPECT_EQ(largest_possible_cache(384 * mib, true), 384 * mib);
}

}  // namespace
}  // namespace clgauge
