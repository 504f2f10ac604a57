#include "record/profile/profile.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

namespace clgauge::record {

std::vector<work_size> kernel_profile::sizes_by_time() const {
  std::vector<work_size> sizes;
  sizes.reserve(by_size.size());
  for (const auto& [size, times] : by_size) sizes.push_back(size);
  std::ranges::stable_sort(sizes, std::greater(),
                           [&](const work_size& size) { return by_size.at(size).total_seconds(); });
  return sizes;
}

void profile::add_note(const std::string& note) {
  if (std::ranges::count(notes, note) == 0) notes.push_back(note);
}

void profile::rank_kernels() {
  std::erase_if(kernels, [](const kernel_profile& kernel) { return kernel.launches.count() == 0; });
  std::ranges::stable_sort(kernels, std::greater(), [](const kernel_profile& kernel) {
    return kernel.launches.total_seconds();
  });
}

double profile::kernel_seconds() const {
  double seconds = 0;
  for (const kernel_profile& kernel : kernels) seconds += kernel.launches.total_seconds();
  return seconds;
}

double profile::share_of(const kernel_profile& kernel) const {
  const double all = kernel_seconds();
  return all > 0 ? kernel.launches.total_seconds() / all : 1 / static_cast<double>(kernels.size());
}

double profile::coverage() const {
  double share = 0;
  for (const kernel_profile& kernel : kernels) share += kernel.saved ? share_of(kernel) : 0;
  return std::min(share, 1.0);
}

std::string describe(const work_size& size) {
  const auto joined = [&](const auto& extents) {
    return fmt::format("{}", fmt::join(std::span(extents).first(size.dimensions), "x"));
  };
  return joined(size.global) + (size.local[0] == 0 ? "" : " / " + joined(size.local));
}

}  // namespace clgauge::record
