#include "engine/device/device_choice.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <boost/compute/system.hpp>
#include <cstdlib>
#include <filesystem>
#include <vector>

#include "icd/board_name.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

namespace compute = boost::compute;
using devices = std::vector<compute::device>;

/// Containers often hold NVIDIA's driver without the file that tells the loader of it.
std::string missing_icd_advice() {
  constexpr const char* library = "libnvidia-opencl.so.1";
  const bool is_known = dlopen(library, RTLD_LAZY | RTLD_NOLOAD) != nullptr;
  if (is_known || dlopen(library, RTLD_LAZY) == nullptr) return "";
  return fmt::format(
      "\nNVIDIA's OpenCL library is installed, but no ICD file names it. As root, run:\n"
      "  mkdir -p /etc/OpenCL/vendors && echo {0} > /etc/OpenCL/vendors/nvidia.icd\n"
      "or, for this shell alone:\n"
      "  d=$(mktemp -d); echo {0} > $d/nvidia.icd; export OCL_ICD_VENDORS=$d/",
      library);
}

devices all_devices() {
  // PoCL reads this as it starts, and a program with headers is built in another working folder.
  if (const char* cache = std::getenv("POCL_CACHE_DIR"); cache != nullptr && *cache != '\0') {
    setenv("POCL_CACHE_DIR", std::filesystem::absolute(cache).c_str(), 1);
  }
  const std::vector<compute::platform> platforms = compute::system::platforms();
  if (platforms.empty()) {
    throw usage_error(
        "no OpenCL platform (CL_PLATFORM_NOT_FOUND_KHR); install a driver, such as "
        "pocl-opencl-icd for the CPU" +
        missing_icd_advice());
  }
  devices found;
  std::string names;
  for (const compute::platform& platform : platforms) {
    names += (names.empty() ? "" : ", ") + platform.name();
    // A broken driver must not hide the devices of the others.
    try {
      std::ranges::copy(platform.devices(), std::back_inserter(found));
    } catch (const compute::opencl_error&) {
      continue;
    }
  }
  if (found.empty()) {
    throw usage_error(
        fmt::format("no OpenCL device (CL_DEVICE_NOT_FOUND) on {}. PoCL offers none if it cannot "
                    "write its kernel cache; POCL_CACHE_DIR moves that{}",
                    names, missing_icd_advice()));
  }
  return found;
}

std::string table_of(const devices& found) {
  std::string table;
  for (std::size_t index = 0; index < found.size(); ++index) {
    const compute::device& device = found[index];
    const std::string board = board_of(device);
    table += fmt::format("{}{}  {} | {} | {} | {} | driver {}", index == 0 ? "" : "\n", index,
                         device.platform().name(),
                         device.name() + (board.empty() ? "" : " (" + board + ")"), kind_of(device),
                         format_bytes(static_cast<double>(device.global_memory_size())),
                         device.driver_version());
  }
  return table + missing_icd_advice();
}

bool matches(const compute::device& device, std::size_t index, const std::string& choice) {
  if (choice.find_first_not_of("0123456789") == std::string::npos && choice.size() < 3) {
    return std::stoul(choice) == index;
  }
  if (choice == "cpu" || choice == "gpu") return kind_of(device) == choice;
  return lower_case(device.name()).find(choice) != std::string::npos ||
         lower_case(board_of(device)).contains(choice) ||
         lower_case(device.platform().name()).find(choice) != std::string::npos ||
         (choice == "pocl" && device.platform().name() == "Portable Computing Language");
}

}  // namespace

std::string kind_of(const compute::device& device) {
  if ((device.type() & CL_DEVICE_TYPE_CPU) != 0) return "cpu";
  return (device.type() & CL_DEVICE_TYPE_GPU) != 0 ? "gpu" : "accelerator";
}

std::string board_of(const compute::device& device) {
  return board_name(device.id(), clGetDeviceInfo);
}

std::string list_devices() { return table_of(all_devices()); }

compute::device choose_device(const std::string& choice) {
  const devices found = all_devices();
  const std::string wanted = lower_case(trim(choice));
  for (std::size_t index = 0; index < found.size(); ++index) {
    if (matches(found[index], index, wanted.empty() ? "gpu" : wanted)) return found[index];
  }
  if (wanted.empty()) return found.front();
  throw usage_error(
      fmt::format("no device matches {}. There are:\n{}", shell_quote(choice), table_of(found)));
}

}  // namespace clgauge
