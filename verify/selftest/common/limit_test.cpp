#include <gtest/gtest.h>

#include "model/peaks.hpp"

namespace clgauge::model {
namespace {

const peaks round_peaks{.device_bytes_per_second = 100,
                        .link_bytes_per_second = 10,
                        .float32_flops_per_second = 1000,
                        .float64_flops_per_second = 500,
                        .launch_seconds = 1};

row_description row_of(double bytes, double flops, const char* data_path = "device") {
  row_description described;
  described.bytes = bytes;
  described.flops = flops;
  described.data_path = data_path;
  return described;
}

void expect_limit(const row_description& row, double seconds, const char* bound_by,
                  std::optional<double> share) {
  const limit found = limit_of(row, seconds, round_peaks).value_or(limit{"nothing"});
  EXPECT_EQ(found.bound_by, bound_by);
  EXPECT_EQ(found.share, share);
}

TEST(limit, is_the_peak_that_takes_the_longest) {
  expect_limit(row_of(400, 2000), 8, "memory", 0.5);
  expect_limit(row_of(200, 4000), 16, "arithmetic", 0.25);
  expect_limit(row_of(200, 4000, "link"), 40, "link", 0.5);
  expect_limit(row_of(50, 500), 2, "launch", 0.5);
  expect_limit(row_of(0, 4000), 8, "arithmetic", 0.5);
  expect_limit(row_of(400, 0), 8, "memory", 0.5);
}

TEST(limit, of_float64_is_its_own_peak) {
  row_description doubles = row_of(500, 4000);
  expect_limit(doubles, 10, "memory", 0.5);
  doubles.uses_float64 = true;
  expect_limit(doubles, 16, "arithmetic", 0.5);
}

TEST(limit, is_not_the_launch_for_a_small_but_slow_call) {
  expect_limit(row_of(10, 500), 64, "arithmetic", 0.5 / 64);
}

TEST(limit, gives_cached_data_no_share_of_a_bandwidth) {
  row_description cached = row_of(400, 2000);
  cached.may_fit_in_cache = true;
  expect_limit(cached, 8, "memory", std::nullopt);
  cached.flops = 8000;
  expect_limit(cached, 16, "arithmetic", 0.5);
  cached.flops = 0;
  expect_limit(cached, 8, "nothing", std::nullopt);
}

TEST(limit, needs_a_measured_peak_and_a_row_on_the_device) {
  EXPECT_FALSE(limit_of(row_of(400, 2000), 8, {}));
  EXPECT_FALSE(limit_of(row_of(400, 2000), 8, {.device_bytes_per_second = 100}));
  expect_limit(row_of(400, 2000, "host"), 8, "nothing", std::nullopt);
}

}  // namespace
}  // namespace clgauge::model
