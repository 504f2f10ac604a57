#include "record/layer/journal_writer.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstring>

#include "record/layer/files.hpp"

namespace clgauge::record::layer {
namespace {

constexpr std::size_t segment_bytes = 1 << 20;

/// Each segment keeps room for the note that no further one could be made.
constexpr std::size_t last_note_bytes = 512;

}  // namespace

journal_writer::journal_writer(const std::filesystem::path& journals) {
  // The names sort by age. A process id alone would repeat after exec.
  folder_ = journals / (std::to_string(host_nanoseconds()) + "-" + std::to_string(getpid()));
  try {
    std::filesystem::create_directory(folder_);
    start_segment(0);
  } catch (const std::system_error&) {
    has_ended_ = true;  // perf_record notices a journal without a segment.
  }
  append(entry_kind::process, process_entry{getpid(), program_invocation_short_name});
}

void journal_writer::append(entry_kind kind, const json& entry) {
  const std::string text = entry.dump(-1, ' ', false, json::error_handler_t::replace);
  const std::scoped_lock lock(mutex_);
  append_bytes(kind, std::as_bytes(std::span(text)));
}

void journal_writer::append(std::span<const command_entry> commands) {
  const std::scoped_lock lock(mutex_);
  for (const command_entry& command : commands) {
    append_bytes(entry_kind::command, std::as_bytes(std::span(&command, 1)));
  }
}

void journal_writer::append_bytes(entry_kind kind, std::span<const std::byte> payload) try {
  if (has_ended_) return;
  const std::size_t needed = entry_bytes(payload.size()) + last_note_bytes;
  if (used_bytes_ + needed > segment_.size()) start_segment(needed);
  write(kind, payload);
} catch (const std::system_error& error) {
  has_ended_ = true;
  const std::string note = json("The profile ends early: " + error.code().message() + ".").dump();
  write(entry_kind::note, std::as_bytes(std::span(note)));
}

void journal_writer::write(entry_kind kind, std::span<const std::byte> payload) {
  auto* header = reinterpret_cast<entry_header*>(&segment_[used_bytes_]);
  std::memcpy(header + 1, payload.data(), payload.size());
  header->payload_bytes = static_cast<std::uint32_t>(payload.size());
  std::atomic_ref(header->kind).store(kind, std::memory_order_release);
  used_bytes_ += entry_bytes(payload.size());
}

void journal_writer::start_segment(std::size_t least_bytes) {
  const std::size_t bytes = std::max(least_bytes, segment_bytes);
  // perf_record takes a segment as complete once the next one exists, so that gets its name last.
  const std::filesystem::path draft = folder_ / "draft";
  const open_file file(draft, O_RDWR | O_CREAT);
  file.reserve(bytes);
  // This lock lasts as long as the mapping, and shows that the process may still write here.
  flock(file.descriptor(), LOCK_SH | LOCK_NB);
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file.descriptor(), 0);
  if (memory == MAP_FAILED) throw_file_error(errno);
  std::filesystem::rename(draft, folder_ / std::to_string(segments_++));
  if (!segment_.empty()) munmap(segment_.data(), segment_.size());
  segment_ = {static_cast<std::byte*>(memory), bytes};
  used_bytes_ = 0;
}

}  // namespace clgauge::record::layer
