#include "engine/rows/feasibility.hpp"

#include <gtest/gtest.h>

#include "clgauge/clgauge.hpp"

namespace clgauge {

template <class T>
struct two_arrays {
  input<T> x;
  output<T> y;

  void reference() {}
};
CLGAUGE_OPERATION(two_arrays, float, double);

CLGAUGE_IMPLEMENTATION(two_arrays, boost) { return {}; }
CLGAUGE_IMPLEMENTATION(two_arrays, kernel, .axes = {work_group_axis()}) { return {}; }
CLGAUGE_IMPLEMENTATION(two_arrays, std) { return {}; }

namespace {

using testing::IsSubstring;

constexpr double gib = 1 << 30;

class feasibility : public testing::Test {
 protected:
  /// Each array of 2^28 floats takes 1 GiB.
  std::string why_not(const std::string& name, std::size_t n = 1 << 28,
                      const element_type& type = type_of<float>()) const {
    const operation_entry* operation = operations().front();
    const implementation_entry* implementation =
        *std::ranges::find(operation->implementations, name, &implementation_entry::name);
    row row{operation, implementation, &type, n};
    for (const axis_definition& axis : implementation->options.axes) {
      row.implementation_axes.push_back({&axis, "256"});
    }
    return feasibility_of(row, *declare(row), room).why_not;
  }

  capacity room{.allocation = 1024 * gib,
                .device_memory = 1024 * gib,
                .host_memory = 1024 * gib,
                .has_fp64 = true,
                .work_group_size = 256};
};

TEST_F(feasibility, needs_fp64_only_for_doubles_on_the_device) {
  EXPECT_EQ(why_not("kernel", 1, type_of<double>()), "");
  room.has_fp64 = false;
  EXPECT_EQ(why_not("kernel", 1, type_of<double>()), "the device has no fp64");
  EXPECT_EQ(why_not("std", 1, type_of<double>()), "");
  EXPECT_EQ(why_not("kernel"), "");
}

TEST_F(feasibility, counts_the_guard_zones_towards_the_allocation_limit) {
  room.allocation = gib + 2 * block::guard_bytes;
  EXPECT_EQ(why_not("kernel"), "");
  room.allocation -= 1;
  EXPECT_PRED_FORMAT2(IsSubstring, "allocation limit", why_not("kernel"));
  EXPECT_EQ(why_not("std"), "");
}

TEST_F(feasibility, counts_scratch_towards_device_memory) {
  room.device_memory = 3 * gib;
  EXPECT_EQ(why_not("kernel"), "");
  EXPECT_PRED_FORMAT2(IsSubstring, "needs 3.00 GiB of device memory", why_not("boost"));
}

TEST_F(feasibility, counts_the_buffers_of_a_cpu_towards_host_memory) {
  // The host keeps two sets of data to check with, of 2 GiB each.
  room.host_memory = 6 * gib;
  EXPECT_EQ(why_not("kernel"), "");
  EXPECT_PRED_FORMAT2(IsSubstring, "needs 6.00 GiB of host memory", why_not("std"));
  room.shares_host_memory = true;
  EXPECT_PRED_FORMAT2(IsSubstring, "needs 6.00 GiB of host memory", why_not("kernel"));
}

TEST_F(feasibility, keeps_boost_below_counts_that_it_would_truncate) {
  EXPECT_EQ(why_not("boost", (1UL << 31) - 1), "");
  EXPECT_PRED_FORMAT2(IsSubstring, "at most 2147483647 elements", why_not("boost", 1UL << 31));
  EXPECT_EQ(why_not("kernel", (1UL << 32) + 5), "");
  EXPECT_PRED_FORMAT2(IsSubstring, "needs a buffer", why_not("kernel", 1UL << 62));
}

TEST_F(feasibility, heeds_the_largest_work_group) {
  room.work_group_size = 255;
  EXPECT_EQ(why_not("kernel"), "the device's largest work-group is 255");
}

}  // namespace
}  // namespace clgauge
