#pragma once

#include <filesystem>

#include "record/capture/case_shelf.hpp"
#include "record/capture/elements.hpp"
#include "record/shared/kernel_text.hpp"

namespace clgauge::record {

/// How an output is compared on the recording's own device.
struct output_check {
  std::optional<error_bound> bound{};
  bool is_in_any_order = false;
  std::string type{};  ///< Unless empty, it is compared as elements of this type.

  std::string same_order_as{};    ///< The output in any order whose elements its own go with.
  std::size_t elements_each = 1;  ///< How many of its own go with each of those.

  bool is_skipped = false;  ///< Only while the check of another output is being found.
};

/// A snapshot on its way to a case. Until it is kept, it lies among the folder's unfinished work.
class case_draft {
 public:
  struct array {
    std::string name;
    const saved_memory* memory;

    /// The file in the store that it starts from. Empty if the suite poisons all of it.
    std::string initial = memory->before;
    element_description elements{};
    output_check check{};
    bool is_idle_output = false;  ///< Other launches change it, and this one does not.
    bool may_be_only_written = false;
    bool starts_as_zeros = false;  ///< Of an output that could not be tried with poison.

    bool is_poisoned() const { return initial != memory->before; }
    bool is_output() const { return memory->is_changed() || is_poisoned(); }
    const std::string& type() const { return check.type.empty() ? elements.type : check.type; }
  };

  /// All data are plain bytes until `declare`. `name` must be one that `shelf` has reserved.
  case_draft(case_shelf& shelf, std::string name, const kernel_profile& kernel,
             const snapshot_entry& snapshot);

  /// Names and types the data and the arguments. `parameters` may all be of an unknown kind.
  void declare(kernel_signature signature);

  std::vector<array> arrays;

  // The marks, as in `kept_case`.
  std::string fault;
  std::string unconfirmed;

  std::string source_hash;  ///< By which the suites know an edited source.
  double share = 0;         ///< Of the program's kernel time.

  bool has_output() const { return std::ranges::any_of(arrays, &array::is_output); }

  /// As in `kept_case`.
  std::string loose_math() const;
  bool depends_on_drivers_work_groups() const;

  const std::string& name() const { return name_; }
  std::string file_name() const { return name_ + ".toml"; }
  const recording_folder& folder() const { return shelf_.folder(); }
  const snapshot_entry& snapshot() const { return snapshot_; }
  const std::vector<declared_parameter>& parameters() const { return parameters_; }

  /// Whether the kernel can reach a built-in function whose name contains any of `parts`.
  bool reaches(std::initializer_list<std::string_view> parts) const;
  bool uses_atomics() const { return reaches({"atomic_", "atom_"}); }

  std::filesystem::path path() const { return folder().unfinished() / file_name(); }

  /// Writes the draft as it is now, and returns its path.
  std::filesystem::path write() const;

  /// Puts the case into the folder. Its file comes last, so that it is there whole or not at all.
  void keep() const;

 private:
  void describe(array& data, bool uses_floats);
  std::string case_text(const std::filesystem::path& data_folder) const;
  std::string program_keys() const;
  std::string argument_text(const saved_argument& given, const declared_parameter& declared) const;
  std::string run_table() const;

  case_shelf& shelf_;
  std::string name_;
  std::filesystem::path sources_;  ///< Relative to the case's file.
  std::string function_;
  const snapshot_entry& snapshot_;
  std::vector<declared_parameter> parameters_;
  std::vector<std::string> source_texts_;
  std::optional<std::vector<std::string>> built_ins_;  ///< If Clang has read the kernel.
  kernel_text text_;                                   ///< For where it has not.
};

}  // namespace clgauge::record
