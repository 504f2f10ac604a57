#pragma once

#include <memory>
#include <span>

#include "record/layer/driver.hpp"
#include "record/layer/handles.hpp"
#include "record/layer/portable_source.hpp"
#include "record/layer/store.hpp"

namespace clgauge::record::layer {

/// How a program was made.
struct program_recipe {
  std::string hash;                    ///< Tells programs apart, with or without a source.
  std::vector<compiled_unit> units{};  ///< Empty if any part has no source.
  std::string link_options{};
};

/// Follows each program from its source to its kernels. An entry stays until the driver uses the
/// handle again, which bounds their number.
class programs {
 public:
  /// With `binaries`, a program that is made from another's binary keeps that one's source, also
  /// if another process of the recording has compiled it.
  explicit programs(const store* binaries) : binaries_(binaries) {}

  void add_source(cl_program program, std::string text);
  void add_binary(cl_program program, std::string_view binary);

  /// For clBuildProgram and clCompileProgram, before the driver's. Reads the included files.
  void note_compilation(cl_program program, const char* options,
                        std::span<const cl_program> headers, const char** header_names);
  void add_linked(cl_program program, std::span<const cl_program> parts, const char* options);

  /// The program has asked for this binary of `program`.
  void note_binary(cl_program program, std::string_view binary, std::uint64_t max_store_bytes);

  std::shared_ptr<const program_recipe> recipe_of(cl_program program);

 private:
  struct entry {
    std::optional<std::string> source;
    std::shared_ptr<const program_recipe> recipe;
  };

  const store* binaries_;
  handle_map<cl_program, entry> entries_;
};

}  // namespace clgauge::record::layer
