#pragma once

#include <filesystem>

#include "record/capture/elements.hpp"
#include "record/profile/profile.hpp"

namespace clgauge::record {

/// How an output is compared on the recording's own device.
struct output_check {
  std::optional<error_bound> bound{};
  bool is_in_any_order = false;
  std::string type{};       ///< Unless empty, the elements that change places are of this type.
  bool is_skipped = false;  ///< Only while the check of another output is being found.
};

/// A snapshot on its way to a case. It lies in the recording's folder as a hidden file, which
/// --case passes over, and is removed with this object unless it was kept.
class case_draft {
 public:
  struct array {
    std::string name;
    const saved_memory* memory;
    element_description elements{};
    output_check check{};
    bool is_idle_output = false;  ///< Other launches change it, and this one does not.

    bool is_output() const { return memory->before != memory->after; }
  };

  /// Writes the sources. All data are plain bytes until `declare`.
  case_draft(std::filesystem::path folder, const kernel_profile& kernel,
             const snapshot_entry& snapshot);
  ~case_draft();
  case_draft(const case_draft&) = delete;
  case_draft& operator=(const case_draft&) = delete;

  /// Names and types the data and the arguments.
  void declare(std::vector<declared_parameter> parameters);

  std::vector<array> arrays;

  /// Whether the sources or the options contain `text`.
  bool mentions(std::string_view text) const { return all_text_.find(text) != std::string::npos; }

  /// Writes the hidden file as the draft is now, and returns its path.
  std::filesystem::path write() const;

  /// Makes it a case, and returns its file name.
  std::string keep();

  static constexpr const char* data_folder = "data";
  static constexpr const char* sources_folder = "sources";

 private:
  std::filesystem::path hidden_file() const { return folder_ / ("." + name_ + ".toml"); }
  void write_sources();
  std::string program_keys() const;
  std::string argument_text(const saved_argument& given, const declared_parameter& declared) const;
  std::string run_table() const;

  std::filesystem::path folder_;
  std::string name_;
  std::string function_;
  const snapshot_entry& snapshot_;
  std::vector<declared_parameter> parameters_;
  std::vector<std::string> source_files_;  ///< One for each unit, relative to the folder.
  std::string all_text_;
  bool is_kept_ = false;
};

}  // namespace clgauge::record
