#include "record/profile/journal_reader.hpp"

#include <CL/cl.h>

#include <cstring>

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

double seconds_between(std::int64_t start, std::int64_t end) {
  return static_cast<double>(end - start) * 1e-9;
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
        read_segment(from, segment);
      } catch (const std::exception&) {
        // The journal lies in the program's memory, where a stray write can reach it.
        profile_.add_note("Part of the recording was damaged, and is left out.");
      }
      fs::remove(segment);
    }
  }
}

void journal_reader::read_segment(process& from, const fs::path& path) {
  std::string bytes(fs::file_size(path), '\0');
  std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  entry_header header{};
  for (std::string_view rest = bytes; rest.size() >= sizeof header;
       rest = rest.substr(entry_bytes(header.payload_bytes))) {
    std::memcpy(&header, rest.data(), sizeof header);
    if (header.kind == entry_kind::end) return;
    const std::string_view payload = rest.substr(sizeof header, header.payload_bytes);
    if (command_entry command; header.kind == entry_kind::command) {
      if (payload.size() != sizeof command) throw std::length_error("not a command");
      std::memcpy(&command, payload.data(), sizeof command);
      add_command(from, command);
    } else {
      add_entry(from, header.kind, json::parse(payload));
    }
  }
}

void journal_reader::add_entry(process& from, entry_kind kind, const json& entry) {
  if (kind == entry_kind::process) {
    const process_entry started = entry;
    ++profile_.processes;
    from.host.process = started.id;
    trace_.name_process(started.id, started.program);
  } else if (kind == entry_kind::queue) {
    const queue_entry made = entry;
    device_profile& device = profile_.devices[made.device];
    device.driver = made.driver;
    from.devices.insert(&device);
    const std::string name = fmt::format("queue {} on {}", from.queues.size() + 1, made.device);
    from.queues.push_back({&device, {from.host.process, name}});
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

void journal_reader::add_command(process& from, const command_entry& command) {
  if (command.size.dimensions > 3) throw std::length_error("not a work size");
  queue& on = from.queues.at(command.queue);
  on.device->busy.add(command.start, command.end);
  const double seconds = seconds_between(command.start, command.end);
  if (command.type != CL_COMMAND_NDRANGE_KERNEL) {
    const char* name = transfer_name(command.type);
    transfer_profile& transfer = profile_.transfers[name];
    transfer.commands.add(seconds);
    transfer.bytes += command.kernel_or_bytes;
    if (trace_.is_full()) return;
    return trace_.add_slice(
        on.track, command.start, command.end,
        trace::label_of(name, "bytes", std::to_string(command.kernel_or_bytes)));
  }
  kernel& launched = from.kernels.at(command.kernel_or_bytes);
  kernel_profile& times = profile_of(launched);
  times.launches.add(seconds);
  if (times.by_size.size() < kernel_profile::most_sizes || times.by_size.contains(command.size)) {
    times.by_size[command.size].add(seconds);
  }
  if (trace_.is_full()) return;
  if (std::exchange(launched.last_size, command.size) != command.size) {
    launched.last_label = trace::label_of(times.name, "size", describe(command.size));
  }
  trace_.add_slice(on.track, command.start, command.end, launched.last_label);
}

void journal_reader::add_host_step(process& from, const host_step_entry& step) {
  trace_.add_slice(from.host, step.start, step.end,
                   trace::label_of(step.is_build ? "build" : "perf_record's snapshot"));
  const double seconds = seconds_between(step.start, step.end);
  if (step.is_build) return profile_.builds.add(seconds);
  profile_.snapshot_seconds += seconds;
  for (device_profile* device : from.devices) device->busy.add(step.start, step.end);
}

kernel_profile& journal_reader::profile_of(kernel& used) {
  if (used.profile != nullptr) return *used.profile;
  const std::string& function = used.entry.function;
  auto& programs = by_function_and_program_[function];
  kernel_profile*& known = programs[used.entry.program];
  if (known == nullptr) {
    const std::string suffix = programs.size() > 1 ? fmt::format(".{}", programs.size()) : "";
    known = &profile_.kernels.emplace_back(kernel_profile{function + suffix, function});
  }
  return *(used.profile = known);
}

}  // namespace clgauge::record
