#pragma once

// A case file as data: read and checked, with its expressions not yet evaluated. docs/cases.md says
// what each part means.

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cases/formula.hpp"
#include "clgauge/axis.hpp"
#include "clgauge/detail/program_source.hpp"
#include "clgauge/detail/registry.hpp"
#include "clgauge/image_layout.hpp"
#include "engine/data/array_file.hpp"

namespace clgauge::cases {

enum class data_role { input, output, inout, scratch };

struct tolerance_description {
  formula absolute;
  formula relative;
};

/// One entry of [data].
struct data_description {
  std::string name;
  std::string origin;
  const element_type* type = nullptr;
  data_role role = data_role::input;

  /// The size, or the extents of an image.
  std::vector<formula> extents{};
  std::optional<image_layout> image{};  ///< Its type and format alone.
  bool is_in_svm = false;

  // At most one of these replaces the seeded random data.
  std::optional<array_file> file{};
  std::optional<literal> fill{};
  std::optional<literal> range{};

  std::optional<array_file> expected{};
  std::optional<tolerance_description> tolerance{};
  std::optional<tolerance_description> tolerance_elsewhere{};  ///< Than on the recording's device.
  bool is_in_any_order = false;

  /// The entry whose elements these move with, as an index into `description::data`.
  std::optional<std::size_t> same_order_as{};

  bool is_checked() const { return role == data_role::output || role == data_role::inout; }
  bool has_given_data() const { return file || fill || range; }

  /// Whether its first values come from the seed.
  bool is_random() const {
    return range || (!has_given_data() && (role == data_role::input || role == data_role::inout));
  }

  /// Every number in the entry.
  std::vector<formula> formulas() const;
};

struct data_argument {
  std::size_t index;  ///< Into `description::data`.
  bool is_cast = false;
  std::optional<formula>
      offset{};  ///< With `size`, the bytes of a sub-buffer; or of an SVM pointer.
  std::optional<formula> size{};
};

struct value_argument {
  literal value;
  const element_type* type = nullptr;  ///< Null for the type that the kernel declares.
};

struct local_argument {
  formula bytes;
};

struct sampler_argument {
  bool is_normalized;
  cl_addressing_mode addressing;
  cl_filter_mode filter;
};

struct null_argument {};
using bytes_argument = std::vector<std::byte>;

struct argument_description {
  std::variant<data_argument, value_argument, local_argument, sampler_argument, null_argument,
               bytes_argument>
      form;
  std::string origin;
};

/// A definition for the preprocessor: a number, or text.
struct define {
  std::string name;
  std::variant<formula, std::string> value;
};

struct launch_description {
  std::string origin;
  program_source program;
  std::vector<define> defines{};
  std::string kernel{};
  std::vector<argument_description> arguments{};
  std::vector<formula> global{};
  std::vector<formula> local{};
  std::vector<formula> offset{};
  bool rounds_up = true;  ///< `global`, to whole work-groups.
};

/// One implementation, whose launches together make one call.
struct run_description {
  std::string name;
  std::vector<launch_description> launches;
  bool is_tuned = true;
  std::vector<formula> where{};  ///< The case's conditions, and then its own.
};

/// The case of a kernel's further launch has the kernel's name, this, and the launch's number.
inline constexpr const char* further_launch_infix = ".launch_";

struct recording_origin {
  std::string device;
  std::string driver;
  std::string source_hash{};  ///< Empty in older recordings.
  double share = 0;           ///< Of the program's kernel time. Zero if the case does not say.
  bool is_edited = false;     ///< Its source, options or macros are no longer those recorded.
};

struct description {
  std::filesystem::path path;
  std::string name;
  std::string summary;
  std::vector<std::filesystem::path> files;  ///< All that it reads, itself included.

  std::vector<axis_definition> shape;
  std::map<std::string, formula> derived;  ///< The names in [shape] that are no axes.
  std::vector<axis_definition> tune;
  std::vector<formula> where;
  std::optional<formula> flops;
  std::optional<formula> bytes;
  bool counts_local_bytes = false;
  std::vector<data_description> data;
  std::vector<run_description> runs;
  std::vector<allowance> allowances;

  // Without either of the first two, every output has an `expected` file.
  std::vector<launch_description> reference_launches;
  std::vector<std::string> reference_command;
  std::string reference_origin;
  std::optional<recording_origin> recording;

  /// What is known to be wrong with a recorded kernel, after its file and line; or "".
  std::string fault;

  /// Why it cannot run with this --kernel_dir, or "".
  std::string why_left_out;

  bool computes_reference() const {
    return !reference_launches.empty() || !reference_command.empty();
  }
  bool depends_on_tuning(const formula& value) const;
};

/// Reads the file, and the sources and the headers of the data files that it names. `kernel_dir`,
/// unless empty, replaces the case's folder for its sources. For a recording it may also be a
/// checkout of the program, or a newer recording. Throws usage_error, naming the file,
/// the line and the cause.
description read_case(const std::filesystem::path& path, const std::filesystem::path& kernel_dir);

}  // namespace clgauge::cases
