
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

json case_document(const kept_case& saved) {
  json entry{
      {"file", saved.file}, {"check", saved.check}, {"recorded_seconds", saved.recorded_seconds}};
  if (saved.replayed_seconds > 0) entry["replayed_seconds"] = saved.replayed_seconds;
  if (!saved.fault.empty()) entry["fault"] = saved.fault;
  if (!saved.unconfirmed.empty()) entry["unconfirmed"] = saved.unconfirmed;
  if (!saved.loose_math.empty()) entry["loose_math"] = saved.loose_math;
  return entry;
}

json kernel_document(const profile& profile, const kernel_profile& kernel) {
  json entry = with_times({{"name", kernel.name}, {"function", kernel.function}}, kernel.launches);
  entry["source_hash"] = kernel.program;
  entry["share"] = profile.share_of(kernel);
  for (const work_size& size : kernel.sizes.longest()) {
    entry["work_sizes"].push_back(with_times(size_entry(size), *kernel.sizes.times_of(size)));
  }
  if (kernel.saved) {
    const kept_case& saved = *kernel.saved;
    entry["case"] = case_document(saved);
    for (const kept_case& each : saved.further)
      entry["further_cases"].push_back(case_document(each));
    if (saved.why_lines_are_unknown.empty()) {
      entry["unreached_lines"] = saved.unreached_lines;
    } else {
      entry["why_lines_are_unknown"] = saved.why_lines_are_unknown;
    }
  } else if (profile.has_cases) {
    entry["why_no_case"] = kernel.why_no_case;
  }
  if (!kernel.sanitizer.is_empty()) entry["sanitizer"] = kernel.sanitizer;
  if (const auto& opinion = kernel.on_reference_device) {
    constexpr std::array verdicts{"agrees", "differs", "not_compared"};
    json& other = entry["on_reference_device"];
    other = {{"verdict", verdicts.at(std::to_underlying(opinion->is))},
             {"detail", opinion->detail}};
    if (!opinion->sanitizer.is_empty()) other["sanitizer"] = opinion->sanitizer;
  }
  return entry;
}

}  // namespace

std::string profile_document(const profile& profile) {
  json document{{"clgauge_profile", 1},
                {"clgauge_version", version()},
                {"command", profile.command},
                {"exit_status", profile.exit_status ? json(*profile.exit_status) : json()},
                {"wall_seconds", profile.wall_seconds},
                {"snapshot_seconds", profile.snapshot_seconds},
                {"processes", profile.processes},
                {"coverage", profile.has_cases ? json(profile.coverage()) : json()},
                {"devices", json::array()},
                {"kernels", json::array()},
                {"transfers", json::array()},
                {"builds", with_times({{"failed", profile.failed_builds}}, profile.builds)},
                {"notes", profile.notes}};
  for (const auto& [identity, busy] : profile.devices) {
    json& entry = document["devices"].emplace_back(identity);
    entry["span_seconds"] = busy.span_seconds();
    entry["idle_seconds"] = busy.gap_seconds();
  }
  for (const kernel_profile& kernel : profile.kernels) {
    document["kernels"].push_back(kernel_document(profile, kernel));
  }
  for (const auto& [name, transfer] : profile.transfers) {
    document["transfers"].push_back(
        with_times({{"name", name}, {"bytes", transfer.bytes}}, transfer.commands));
  }
  if (!profile.reference_device.empty()) document["reference_device"] = profile.reference_device;
  return json_text(document, 1) + '\n';
}

}  // namespace clgauge::record
