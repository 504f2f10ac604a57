#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "record/profile/reports.hpp"
#include "support/text.hpp"

namespace clgauge::record {
namespace {

constexpr std::size_t most_kernel_lines = 25;
constexpr std::size_t most_lines_for_one_reason = 3;

std::string name_of(const kept_case& saved) { return std::filesystem::path(saved.file).stem(); }

std::size_t name_width(const profile& profile) {
  std::size_t width = std::string_view("999 kernels").size();
  for (const kernel_profile& kernel : profile.kernels) {
    width = std::max(width, kernel.name.size());
    if (!kernel.saved) continue;
    for (const kept_case& each : kernel.saved->further)
      width = std::max(width, name_of(each).size());
  }
  return width;
}

std::string percent(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string sizes_of(const kernel_profile& kernel) {
  const std::vector<work_size> sizes = kernel.sizes.longest();
  if (sizes.size() == 1) return describe(sizes.front());
  return fmt::format("{} and {}{} more", describe(sizes.front()), sizes.size() - 1,
                     sizes.size() == work_sizes::most_listed ? " or" : "");
}

/// Such as "blur.cl:12-15, 40". Empty if its cases reach all of the kernel.
std::string unreached_lines_of(const kept_case& saved) {
  constexpr std::size_t most_stretches = 6;
  if (!saved.why_lines_are_unknown.empty()) return "unknown: " + saved.why_lines_are_unknown;
  std::string text;
  std::size_t count = 0;
  for (const auto& [file, stretches] : saved.unreached_lines) {
    std::string separator = (text.empty() ? "" : "; ") + file + ":";
    for (const auto& [first, last] : stretches) {
      if (++count > most_stretches) continue;
      text += fmt::format("{}{}{}", std::exchange(separator, ", "), first,
                          last > first ? fmt::format("-{}", last) : "");
    }
  }
  return count > most_stretches ? fmt::format("{} and {} more", text, count - most_stretches)
                                : text;
}

/// For a kernel that differs on the reference device.
std::string whom_to_suspect(const kernel_profile& kernel) {
  const model::sanitizer_report& report = kernel.on_reference_device->sanitizer;
  if (report.has_fault()) return "The kernel itself is at fault:\n" + report.faults();
  if (!report.is_complete()) {
    return fmt::format("The kernel or a driver may be at fault.\n{}",
                       fmt::join(report.remarks(), "\n"));
  }
  if (kernel.saved && kernel.saved->depends_on_drivers_work_groups) {
    return "The kernel asks about its work-group, whose size the program leaves to the driver. So "
           "both results may be right.";
  }
  const std::string loose_math = kernel.saved ? kernel.saved->loose_math : "";
  return "The sanitizer finds no fault in the kernel, so suspect a driver" +
         (loose_math.empty()
              ? "."
              : fmt::format(", or the kernel's {}, whose accuracy is up to the driver.",
                            loose_math));
}

}  // namespace

std::string profile_table(const profile& profile) {
  std::string table;
  const std::size_t width = name_width(profile);
  const auto add_line = [&](const auto& name, const auto&... cells) {
    table += trim(fmt::format("{:<{}} {:>9} {:>9} {:>9} {:>9}  {}", name, width, cells...));
    table += '\n';
  };
  const auto add_times = [&](const std::string& name, const durations& times, const auto&... rest) {
    add_line(name, times.count(), format_seconds(times.total_seconds()),
             format_seconds(times.median_seconds()), rest...);
  };
  add_line("Kernel", "Launches", "Total", "Median", "Share", "Work size: global / local");
  for (std::size_t rank = 0; rank < std::min(profile.kernels.size(), most_kernel_lines); ++rank) {
    const kernel_profile& kernel = profile.kernels[rank];
    add_times(kernel.name, kernel.launches, percent(profile.share_of(kernel)), sizes_of(kernel));
  }
  if (profile.kernels.size() > most_kernel_lines) {
    table +=
        fmt::format("and {} more in profile.json\n", profile.kernels.size() - most_kernel_lines);
  }
  if (!profile.transfers.empty()) {
    table += '\n';
    add_line("Transfer", "Commands", "Total", "Median", "Bytes", "");
  }
  std::multimap<double, std::string, std::greater<>> by_time;
  for (const auto& [name, transfer] : profile.transfers) {
    by_time.emplace(transfer.commands.total_seconds(), name);
  }
  for (const auto& [seconds, name] : by_time) {
    const auto& [commands, bytes] = profile.transfers.at(name);
    add_times(name, commands, bytes == 0 ? "" : format_bytes(static_cast<double>(bytes)), "");
  }
  table += fmt::format(
      "\nThe program ran for {}. Its {} took {}{}.\n", format_seconds(profile.wall_seconds),
      counted(profile.builds.count(), "build"), format_seconds(profile.builds.total_seconds()),
      profile.failed_builds == 0 ? "" : fmt::format(", and {} failed", profile.failed_builds));
  for (const auto& [identity, busy] : profile.devices) {
    if (busy.span_seconds() == 0) continue;
    table += fmt::format("{} was idle for {} of the {} from its first command to its last.\n",
                         profile.label_of(identity), format_seconds(busy.gap_seconds()),
                         format_seconds(busy.span_seconds()));
  }
  if (profile.snapshot_seconds > 0) {
    table +=
        fmt::format("Saving launches held the program up for {}, which is not counted as idle.\n",
                    format_seconds(profile.snapshot_seconds));
  }
  for (const std::string& note : profile.notes) table += note + '\n';
  return table;
}

std::string cases_table(const profile& profile) {
  const std::size_t width = name_width(profile);
  const auto case_line = [&](const auto& name, const auto&... cells) {
    return fmt::format("{:<{}} {:>9} {:>10} {:>9}  {}\n", name, width, cells...);
  };
  const auto reason_line = [&](const auto& name, const auto& share, const auto& reason) {
    return fmt::format("{:<{}} {:>9}  {}\n", name, width, share, reason);
  };
  std::vector<std::string> passed;
  std::vector<std::string> marked;
  std::vector<std::string> missing;
  std::vector<std::string> unreached;
  std::map<std::string, std::vector<double>> shares_by_reason;
  for (const kernel_profile& kernel : profile.kernels) {
    if (!kernel.is_wanted) shares_by_reason[kernel.why_no_case].push_back(profile.share_of(kernel));
  }
  for (const kernel_profile& kernel : profile.kernels) {
    const std::string share = percent(profile.share_of(kernel));
    if (!kernel.saved) {
      if (shares_by_reason[kernel.why_no_case].size() > most_lines_for_one_reason) continue;
      missing.push_back(reason_line(kernel.name, share, kernel.why_no_case));
      continue;
    }
    if (const std::string lines = unreached_lines_of(*kernel.saved); !lines.empty()) {
      unreached.push_back(reason_line(kernel.name, share, lines));
    }
    for (const kept_case* saved : kernel.saved->all()) {
      const bool is_main = saved == &*kernel.saved;
      const std::string name = is_main ? kernel.name : name_of(*saved);
      const std::string own_share = is_main ? share : "";
      if (!saved->fault.empty()) {
        marked.push_back(reason_line(name, own_share, "fault: " + saved->fault));
      } else if (!saved->unconfirmed.empty()) {
        marked.push_back(reason_line(name, own_share, "unconfirmed: " + saved->unconfirmed));
      } else {
        passed.push_back(case_line(
            name, own_share, format_seconds(saved->recorded_seconds),
            format_seconds(saved->replayed_seconds),
            saved->check + (saved->loose_math.empty() ? "" : "; uses " + saved->loose_math)));
      }
    }
  }
  for (const auto& [reason, shares] : shares_by_reason) {
    if (shares.size() <= most_lines_for_one_reason) continue;
    missing.push_back(reason_line(counted(shares.size(), "kernel"),
                                  percent(std::ranges::fold_left(shares, 0.0, std::plus())),
                                  reason));
  }
  if (const std::size_t count = unreached.size(); count > most_kernel_lines) {
    unreached.resize(most_kernel_lines);
    unreached.push_back(fmt::format("and {} more in profile.json\n", count - most_kernel_lines));
  }
  const auto section = [](const std::string& heading, const std::vector<std::string>& lines) {
    return lines.empty() ? "" : fmt::format("{}{}\n", heading, fmt::join(lines, ""));
  };
  return section(case_line("Case", "Share", "In program", "Replayed", "Check"), passed) +
         section(reason_line("Unchecked", "Share", "Lines that no saved launch reaches"),
                 unreached) +
         section(reason_line("Marked", "Share", "Reason"), marked) +
         section(reason_line("No case", "Share", "Reason"), missing) +
         fmt::format("{} cover{} {} of the kernel time{}.\n", counted(passed.size(), "case"),
                     passed.size() == 1 ? "s" : "", percent(profile.coverage()),
                     marked.empty() ? "" : ", beside " + counted(marked.size(), "marked case"));
}

std::string sanitizer_findings(const profile& profile) {
  std::string text;
  std::size_t clean = 0;
  std::size_t faulty = 0;
  std::size_t partial = 0;
  for (const kernel_profile& kernel : profile.kernels) {
    model::sanitizer_report report = kernel.sanitizer;
    // Most large launches have such limits, which would bury the findings.
    partial += std::exchange(report.limits, {}).empty() ? 0 : 1;
    std::vector<std::string> lines = report.remarks();
    if (report.has_fault()) lines.insert(lines.begin(), report.faults());
    if (!lines.empty())
      text += fmt::format("\nKernel {}:\n{}\n", kernel.name, fmt::join(lines, "\n"));
    faulty += report.has_fault() ? 1 : 0;
    clean += report.is_complete() && !report.has_fault() ? 1 : 0;
  }
  text += fmt::format(
      "\nSanitized the saved launches of each kernel: {} clean, {} with findings, {} not "
      "sanitized.\n",
      clean, faulty, profile.kernels.size() - clean - faulty);
  if (partial == 0) return text;
  return text + fmt::format(
                    "In {} of the sanitized kernels, only a part was checked; see `limits` in the "
                    "profile.\n",
                    partial);
}

std::string differing_kernels(const profile& profile) {
  using enum second_opinion::verdict;
  std::multimap<std::int64_t, std::string> by_first_launch;
  std::string gaps;
  std::size_t compared = 0;
  for (const kernel_profile& kernel : profile.kernels) {
    if (!kernel.on_reference_device) continue;
    const second_opinion& opinion = *kernel.on_reference_device;
    compared += opinion.is == not_compared ? 0 : 1;
    if (opinion.is == not_compared)
      gaps += fmt::format("{} was not compared: {}\n", kernel.name, opinion.detail);
    if (opinion.is != differs) continue;
    by_first_launch.emplace(kernel.first_launch,
                            fmt::format("\nKernel {}:\n{}\n{}\n", kernel.name, opinion.detail,
                                        whom_to_suspect(kernel)));
  }
  std::string text = fmt::format(
      "\nOn {}, {} of {} differ{} beyond rounding.\n", profile.reference_device,
      by_first_launch.size(), counted(compared, "kernel"), by_first_launch.size() == 1 ? "s" : "");
  if (!by_first_launch.empty()) {
    text +=
        "In the order of their first launch; `got` is from there, and `expected` is what the "
        "program got:\n";
  }
  for (const auto& [time, lines] : by_first_launch) text += lines;
  return text + (gaps.empty() ? "" : "\n" + gaps) + "\n";
}

}  // namespace clgauge::record
