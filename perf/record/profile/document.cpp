#include <span>

#include "record/profile/reports.hpp"
#include "support/version.hpp"

namespace clgauge::record {
namespace {

json with_times(json entry, const durations& times) {
  entry["count"] = times.count();
  entry["total_seconds"] = times.total_seconds();
  entry["median_seconds"] = times.median_seconds();
  return entry;
}

json size_entry(const work_size& size) {
  const auto used = [&](const auto& extents) {
    return json(std::vector(extents.begin(), extents.begin() + size.dimensions));
  };
  return {{"global", used(size.global)}, {"local", size.local[0] == 0 ? json() : used(size.local)}};
}

json kernel_document(const profile& profile, const kernel_profile& kernel) {
  json entry = with_times({{"name", kernel.name}, {"function", kernel.function}}, kernel.launches);
  entry["share"] = profile.share_of(kernel);
  for (const work_size& size : kernel.sizes_by_time()) {
    entry["work_sizes"].push_back(with_times(size_entry(size), kernel.by_size.at(size)));
  }
  if (const auto& saved = kernel.saved) {
    entry["case"] = {{"file", saved->file},
                     {"check", saved->check},
                     {"recorded_seconds", saved->recorded_seconds},
                     {"replayed_seconds", saved->replayed_seconds}};
  } else if (profile.has_cases) {
    entry["why_no_case"] = kernel.why_no_case;
  }
  return entry;
}

}  // namespace

std::string profile_document(const profile& profile) {
  json document{{"clgauge_profile", 1},
                {"clgauge_version", version()},
                {"command", profile.command},
                {"exit_status", profile.exit_status},
                {"wall_seconds", profile.wall_seconds},
                {"snapshot_seconds", profile.snapshot_seconds},
                {"processes", profile.processes},
                {"coverage", profile.has_cases ? json(profile.coverage()) : json()},
                {"devices", json::array()},
                {"kernels", json::array()},
                {"transfers", json::array()},
                {"builds", with_times({}, profile.builds)},
                {"notes", profile.notes}};
  for (const auto& [name, device] : profile.devices) {
    document["devices"].push_back({{"name", name},
                                   {"driver", device.driver},
                                   {"span_seconds", device.busy.span_seconds()},
                                   {"idle_seconds", device.busy.gap_seconds()}});
  }
  for (const kernel_profile& kernel : profile.kernels) {
    document["kernels"].push_back(kernel_document(profile, kernel));
  }
  for (const auto& [name, transfer] : profile.transfers) {
    document["transfers"].push_back(
        with_times({{"name", name}, {"bytes", transfer.bytes}}, transfer.commands));
  }
  return json_text(document, 1) + '\n';
}

}  // namespace clgauge::record
