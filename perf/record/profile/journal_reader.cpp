#include "record/profile/journal_reader.hpp"

#include <CL/cl.h>

#include <cstring>
#include <functional>
#include <tuple>

#include "record/shared/whole_file.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace clgauge::record {
namespace {

namespace fs = std::filesystem;

const char* transfer_name(cl_command_type type) {
  switch (type) {
    case CL_COMMAND_READ_BUFFER:
    case CL_COMMAND_READ_BUFFER_RECT:
    case CL_COMMAND_READ_IMAGE:
      return "read";
    case CL_COMMAND_WRITE_BUFFER:
    case CL_COMMAND_WRITE_BUFFER_RECT:
    case CL_COMMAND_WRITE_IMAGE:
      return "write";
    case CL_COMMAND_COPY_BUFFER:
    case CL_COMMAND_COPY_BUFFER_RECT:
    case CL_COMMAND_COPY_IMAGE:
    case CL_COMMAND_COPY_IMAGE_TO_BUFFER:
    case CL_COMMAND_COPY_BUFFER_TO_IMAGE:
    case CL_COMMAND_SVM_MEMCPY:
      return "copy";
    case CL_COMMAND_FILL_BUFFER:
    case CL_COMMAND_FILL_IMAGE:
    case CL_COMMAND_SVM_MEMFILL:
      return "fill";
    case CL_COMMAND_MAP_BUFFER:
    case CL_COMMAND_MAP_IMAGE:
    case CL_COMMAND_SVM_MAP:
      return "map";
    case CL_COMMAND_UNMAP_MEM_OBJECT:
    case CL_COMMAND_SVM_UNMAP:
      return "unmap";
    case CL_COMMAND_MIGRATE_MEM_OBJECTS:
    case CL_COMMAND_SVM_MIGRATE_MEM:
      return "migrate";
    default:
      return "other";
  }
}

/// A payload that is no JSON.
template <class Entry>
Entry entry_in(std::string_view payload) {
  Entry entry;
  if (payload.size() != sizeof entry) throw std::length_error("an entry has the wrong size");
  std::memcpy(&entry, payload.data(), payload.size());
  return entry;
}

/// Calls `use` with the kind and the payload of each entry. Throws if the segment is damaged.
void for_each_entry(std::string_view segment,
                    const std::function<void(entry_kind, std::string_view)>& use) {
  while (segment.size() >= sizeof(entry_header)) {
    const auto header = entry_in<entry_header>(segment.substr(0, sizeof(entry_header)));
    if (header.kind == entry_kind::end) return;
    use(header.kind, segment.substr(sizeof header, header.payload_bytes));
    segment = segment.substr(entry_bytes(header.payload_bytes));
  }
}

/// A far smaller segment, in which similar commands are summed up and all other entries stay.
std::string summed_up(std::string_view segment) {
  std::string kept;
  const auto keep = [&](entry_kind kind, std::string_view payload) {
    const entry_header header{kind, static_cast<std::uint32_t>(payload.size())};
    const std::size_t end = kept.size() + entry_bytes(payload.size());
    kept.append(reinterpret_cast<const char*>(&header), sizeof header).append(payload).resize(end);
  };
  std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint64_t, int>, command_sum> sums;
  for_each_entry(segment, [&](entry_kind kind, std::string_view payload) {
    if (kind != entry_kind::command) return keep(kind, payload);
    const auto command = entry_in<command_entry>(payload);
    const std::uint64_t kernel = command.is_launch() ? command.kernel_or_bytes : 0;
    command_sum& sum = sums[{command.queue, command.type, kernel, command.size.scale()}];
    if (sum.count++ == 0) {
      sum.total = command;
    } else {
      sum.total.end += command.end - command.start;
      if (!command.is_launch()) sum.total.kernel_or_bytes += command.kernel_or_bytes;
    }
  });
  for (const auto& [key, sum] : sums) {
    keep(entry_kind::command_sum, {reinterpret_cast<const char*>(&sum), sizeof sum});
  }
  return kept;
}

void shrink(const fs::path& path, std::string_view segment) try {
  output_file(path).write(summed_up(segment));
} catch (const usage_error&) {
  // The disk has no room for a second file, so this one is rewritten in place.
  std::ofstream(path, std::ios::binary) << summed_up(segment);
}

}  // namespace

void journal_reader::read_all() {
  read(0);
  for (const auto& [folder, from] : processes_) {
    if (from.next_segment > 0) continue;
    profile_.add_note("A process could not write to the folder, and is left out.");
  }
}

void journal_reader::read(unsigned spared_segments) {
  for (const auto& journal : fs::directory_iterator(folder_)) processes_[journal.path()];
  for (auto& [folder, from] : processes_) {
    while (fs::exists(folder / std::to_string(from.next_segment + spared_segments))) {
      const fs::path segment = folder / std::to_string(from.next_segment++);
      try {
        const std::string bytes = content_of(segment);
        read_segment(from, bytes);
        if (spared_segments > 0) shrink(segment, bytes);
      } catch (const std::exception&) {
        // The journal lies in the program's memory, where a stray write can reach it.
        profile_.add_note("Part of the recording was damaged, and is left out.");
      }
    }
  }
}

void journal_reader::read_segment(process& from, std::string_view segment) {
  for_each_entry(segment, [&](entry_kind kind, std::string_view payload) {
    if (kind == entry_kind::command) return add_command(from, entry_in<command_entry>(payload), 1);
    if (kind != entry_kind::command_sum) return add_entry(from, kind, json::parse(payload));
    const auto sum = entry_in<command_sum>(payload);
    add_command(from, sum.total, sum.count);
    profile_.add_note(
        "Only sums were left of the start of this long run, so medians, work sizes and idle times "
        "are rough.");
  });
}

void journal_reader::add_entry(process& from, entry_kind kind, const json& entry) {
  if (kind == entry_kind::process) {
    const process_entry started = entry;
    ++profile_.processes;
    from.host.process = started.id;
    trace_.name_process(started.id, started.program);
  } else if (kind == entry_kind::queue) {
    const device_identity target = entry;
    covered_time& busy = profile_.devices[target];
    from.devices.insert(&busy);
    const std::string name = fmt::format("queue {} on {}", from.queues.size() + 1, target.label());
    from.queues.push_back({&busy, {from.host.process, name}});
  } else if (kind == entry_kind::kernel) {
    from.kernels.push_back({entry});
  } else if (kind == entry_kind::host_step) {
    add_host_step(from, entry);
  } else if (kind == entry_kind::snapshot) {
    const snapshot_entry snapshot = entry;
    profile_of(from.kernels.at(snapshot.kernel)).snapshots.push_back(snapshot);
  } else if (kind == entry_kind::refusal) {
    const refusal_entry refusal = entry;
    profile_of(from.kernels.at(refusal.kernel)).why_no_case = refusal.reason;
  } else {
    profile_.add_note(entry);
  }
}

void journal_reader::add_command(process& from, const command_entry& command, std::uint64_t count) {
  if (command.size.dimensions > 3) throw std::length_error("not a work size");
  queue& on = from.queues.at(command.queue);
  on.busy->add(command.start, command.end);
  const double seconds = seconds_between(command.start, command.end);
  last_time_ = std::max(last_time_, command.end);
  const bool is_traced = count == 1 && !trace_.is_full();
  if (!command.is_launch()) {
    const char* name = transfer_name(command.type);
    transfer_profile& transfer = profile_.transfers[name];
    transfer.commands.add(seconds, count);
    transfer.bytes += command.kernel_or_bytes;
    if (!is_traced) return;
    return trace_.add_slice(
        on.track, command.start, command.end,
        trace::label_of(name, "bytes", std::to_string(command.kernel_or_bytes)));
  }
  kernel& launched = from.kernels.at(command.kernel_or_bytes);
  kernel_profile& times = profile_of(launched);
  times.launches.add(seconds, count);
  times.first_launch = std::min(times.first_launch, command.start);
  times.sizes.add(command.size, seconds, count);
  if (!is_traced) return;
  if (std::exchange(launched.last_size, command.size) != command.size) {
    launched.last_label = trace::label_of(times.name, "size", describe(command.size));
  }
  trace_.add_slice(on.track, command.start, command.end, launched.last_label);
}

void journal_reader::add_host_step(process& from, const host_step_entry& step) {
  trace_.add_slice(from.host, step.start, step.end,
                   trace::label_of(step.is_build ? "build" : "perf_record's snapshot"));
  const double seconds = seconds_between(step.start, step.end);
  last_time_ = std::max(last_time_, step.end);
  if (!step.failure.empty()) add_failed_build(step.failure);
  if (step.is_build) return profile_.builds.add(seconds);
  profile_.snapshot_seconds += seconds;
  for (covered_time* busy : from.devices) busy->add(step.start, step.end);
}

// Some programs try many builds to find out what a driver supports, so only the first get a note.
void journal_reader::add_failed_build(const std::string& failure) {
  constexpr std::size_t most_notes = 3;
  if (++profile_.failed_builds > most_notes) return;
  profile_.add_note("A build of the program's failed with " + one_line(failure));
}

kernel_profile& journal_reader::profile_of(kernel& used) {
  if (used.profile != nullptr) return *used.profile;
  const std::string& function = used.entry.function;
  auto& programs = by_function_and_program_[function];
  kernel_profile*& known = programs[used.entry.program];
  if (known == nullptr) {
    const std::string suffix = programs.size() > 1 ? fmt::format(".{}", programs.size()) : "";
    known = &profile_.kernels.emplace_back(
        kernel_profile{function + suffix, function, used.entry.program});
  }
  return *(used.profile = known);
}

}  // namespace clgauge::record
