#include "support/host_memory.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>
#include <string>

namespace clgauge {
namespace {

class host_memory : public testing::Test {
 protected:
  host_memory() {
    write("proc/meminfo", "MemTotal: 900 kB\nMemFree: 1 kB\nMemAvailable: 100 kB\n");
  }
  ~host_memory() override { std::filesystem::remove_all(root_); }

  void write(const std::string& path, const std::string& text) const {
    std::filesystem::create_directories((root_ / path).parent_path());
    std::ofstream(root_ / path) << text;
  }

  double available() const { return available_host_bytes(root_); }

 private:
  std::filesystem::path root_ = testing::TempDir() + "clgauge-root-" + std::to_string(getpid());
};

TEST_F(host_memory, is_the_machines_without_a_limit) {
  EXPECT_EQ(available(), 102400);
  write("proc/self/cgroup", "0::/job\n");
  write("sys/fs/cgroup/job/memory.max", "max\n");
  write("sys/fs/cgroup/job/memory.current", "5000\n");
  EXPECT_EQ(available(), 102400);
}

TEST_F(host_memory, is_the_least_room_in_any_version_2_group_above) {
  write("proc/self/cgroup", "0::/pod/job\n");
  write("sys/fs/cgroup/pod/job/memory.max", "9000\n");
  write("sys/fs/cgroup/pod/job/memory.current", "1000\n");
  write("sys/fs/cgroup/other/memory.max", "1\n");
  EXPECT_EQ(available(), 8000);
  write("sys/fs/cgroup/pod/memory.max", "10000\n");
  write("sys/fs/cgroup/pod/memory.current", "7000\n");
  EXPECT_EQ(available(), 3000);
  write("sys/fs/cgroup/pod/memory.stat",
        "anon 6000\nfile 999\ninactive_file 300\nactive_file 20\n");
  EXPECT_EQ(available(), 3320);
  write("sys/fs/cgroup/pod/memory.current", "20000\n");
  EXPECT_EQ(available(), 0);
}

TEST_F(host_memory, ends_where_the_kernel_starts_to_throttle) {
  write("proc/self/cgroup", "0::/job\n");
  write("sys/fs/cgroup/job/memory.max", "9000\n");
  write("sys/fs/cgroup/job/memory.high", "6000\n");
  write("sys/fs/cgroup/job/memory.current", "1000\n");
  EXPECT_EQ(available(), 5000);
}

TEST_F(host_memory, heeds_a_version_1_group_that_a_container_sees_as_the_root) {
  write("proc/self/cgroup", "5:cpu,cpuacct:/docker/1f\n4:memory:/docker/1f\n0::/\n");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9000\n");
  write("sys/fs/cgroup/memory/memory.usage_in_bytes", "4000\n");
  write("sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 500\n");
  EXPECT_EQ(available(), 5500);
}

TEST_F(host_memory, finds_a_group_with_colons_in_its_name) {
  write("proc/self/cgroup", "4:memory:/pod.slice:cri-containerd:1f\n");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  write("sys/fs/cgroup/memory/pod.slice:cri-containerd:1f/memory.limit_in_bytes", "7000\n");
  EXPECT_EQ(available(), 7000);
}

}  // namespace
}  // namespace clgauge
