#pragma once

#include <filesystem>
#include <mutex>
#include <span>

#include "record/journal/journal.hpp"

namespace clgauge::record::layer {

/// This process's journal. Any thread may append. If a segment cannot be made, the journal ends
/// with a note that says so, and later entries are dropped.
class journal_writer {
 public:
  explicit journal_writer(const std::filesystem::path& journals);

  void append(entry_kind kind, const json& entry);
  void append(std::span<const command_entry> commands);

 private:
  void append_bytes(entry_kind kind, std::span<const std::byte> payload);
  void write(entry_kind kind, std::span<const std::byte> payload);
  void start_segment(std::size_t least_bytes);

  std::mutex mutex_;
  std::filesystem::path folder_;
  unsigned segments_ = 0;
  std::span<std::byte> segment_;
  std::size_t used_bytes_ = 0;
  bool has_ended_ = false;
};

}  // namespace clgauge::record::layer
