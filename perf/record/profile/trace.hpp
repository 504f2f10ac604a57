#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace clgauge::record {

/// Writes a timeline in the Trace Event Format, which Perfetto and chrome://tracing open.
class trace {
 public:
  /// More would make a file that is slow to open.
  static constexpr std::uint64_t most_slices = 500'000;

  /// A named row of one process. Slices that overlap go into further lanes, since viewers drop
  /// those that do not nest.
  struct track {
    int process = 0;
    std::string name{};
    struct lane {
      int thread;
      std::int64_t end;
    };
    std::vector<lane> lanes{};
  };

  /// Times count from `origin`.
  trace(const std::filesystem::path& path, std::int64_t origin);

  void name_process(int process, const std::string& name);

  /// `label` is from `label_of`.
  void add_slice(track& row, std::int64_t start, std::int64_t end, std::string_view label);

  /// The keys that name and describe a slice, as JSON. Many slices share one label.
  static std::string label_of(const std::string& name, const std::string& detail_key = "",
                              const std::string& detail = "");

  bool is_full() const { return slices_ >= most_slices; }

  /// Returns false if the file could not be written.
  bool finish();

 private:
  void add_name(const char* kind, int process, int thread, const std::string& name);
  void flush();

  std::ofstream file_;
  fmt::memory_buffer text_;
  std::int64_t origin_;
  std::uint64_t slices_ = 0;
  int threads_ = 0;
  const char* separator_ = "\n";
};

}  // namespace clgauge::record
