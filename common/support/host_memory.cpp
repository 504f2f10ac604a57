#include "support/host_memory.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

#include "support/text.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;

constexpr double unlimited = std::numeric_limits<double>::infinity();

/// The number after the word `key`, or the file's first if there is no key.
std::optional<double> number_in(const fs::path& path, const std::string& key = "") {
  std::ifstream file(path);
  for (std::string word; word != key && file >> word;) {
  }
  double number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

struct control_files {
  const char* mount;
  const char* limit;
  const char* throttle;  ///< Above this the kernel stalls the process, which spoils its times.
  const char* usage;
  const char* statistics_prefix;
};
constexpr control_files version_1{"sys/fs/cgroup/memory", "memory.limit_in_bytes",
                                  "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"};
constexpr control_files version_2{"sys/fs/cgroup", "memory.max", "memory.high", "memory.current",
                                  ""};

double room_in_group(const fs::path& group, const control_files& files) {
  // Cached files count as used, but give way.
  double cached = 0;
  for (const std::string list : {"inactive_file", "active_file"}) {
    cached += number_in(group / "memory.stat", files.statistics_prefix + list).value_or(0);
  }
  return std::min(number_in(group / files.limit).value_or(unlimited),
                  number_in(group / files.throttle).value_or(unlimited)) -
         number_in(group / files.usage).value_or(0) + cached;
}

double room_in_groups(const fs::path& root) {
  double room = unlimited;
  std::ifstream memberships(root / "proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    const auto fields = split(line, ':');
    if (fields.size() < 3 || !(fields[1].empty() || fields[1] == "memory")) continue;
    const control_files& files = fields[1].empty() ? version_2 : version_1;
    fs::path group = root / files.mount;
    room = std::min(room, room_in_group(group, files));
    // The path may hold colons itself, as containerd's do.
    const fs::path path = line.substr(fields[0].size() + fields[1].size() + 2);
    for (const fs::path& step : path.relative_path()) {
      room = std::min(room, room_in_group(group /= step, files));
    }
  }
  return room;
}

double room_in_address_space(const fs::path& root) {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return unlimited;
  return static_cast<double>(limit.rlim_cur) -
         1024 * number_in(root / "proc/self/status", "VmSize:").value_or(0);
}

}  // namespace

double available_host_bytes(const fs::path& root) {
  const double machine =
      1024 * number_in(root / "proc/meminfo", "MemAvailable:").value_or(unlimited);
  return std::max(0.0, std::min({machine, room_in_groups(root), room_in_address_space(root)}));
}

}  // namespace clgauge
