#include "record/profile/profile.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "support/text.hpp"

namespace clgauge::record {

std::vector<const kept_case*> kept_case::all() const {
  std::vector cases{this};
  for (const kept_case& each : further) cases.push_back(&each);
  return cases;
}

void profile::add_note(const std::string& note) {
  if (std::ranges::count(notes, note) == 0) notes.push_back(note);
}

void profile::rank_kernels() {
  std::erase_if(kernels, [](const kernel_profile& kernel) { return kernel.launches.count() == 0; });
  std::ranges::stable_sort(kernels, std::greater(), [](const kernel_profile& kernel) {
    return kernel.launches.total_seconds();
  });
  kernel_seconds = 0;
  for (const kernel_profile& kernel : kernels) kernel_seconds += kernel.launches.total_seconds();
}

double profile::share_of(const kernel_profile& kernel) const {
  return kernel_seconds > 0 ? kernel.launches.total_seconds() / kernel_seconds
                            : 1 / static_cast<double>(kernels.size());
}

double profile::coverage() const {
  double share = 0;
  for (const kernel_profile& kernel : kernels) share += kernel.is_covered() ? share_of(kernel) : 0;
  return std::min(share, 1.0);
}

std::string profile::label_of(const device_identity& device) const {
  const auto looks_alike = [&](const auto& other) { return other.first.label() == device.label(); };
  if (std::ranges::count_if(devices, looks_alike) == 1) return device.label();
  return fmt::format("{} with {} compute units and driver {}", device.label(), device.compute_units,
                     device.driver);
}

std::string one_line(const std::string& message) {
  std::string first = split(message, '\n').front();
  const std::string error = first_error(std::string_view(message).substr(first.size()));
  if (error.empty()) return first;
  return first + (first.ends_with(':') ? " " : "; ") + error;
}

std::string describe(const work_size& size) {
  const auto joined = [&](const auto& extents) {
    return fmt::format("{}", fmt::join(std::span(extents).first(size.dimensions), "x"));
  };
  return joined(size.global) + (size.local[0] == 0 ? "" : " / " + joined(size.local));
}

}  // namespace clgauge::record
