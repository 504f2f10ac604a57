#pragma once

// What the bytes of a buffer or an image are, and how closely another device must match them.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "clgauge/element_type.hpp"
#include "record/capture/signature.hpp"
#include "record/journal/journal.hpp"

namespace clgauge::record {

struct error_bound {
  double absolute = 0;
  double relative = 0;

  error_bound times(double factor) const { return {absolute * factor, relative * factor}; }
};

struct element_description {
  std::string type = "uchar";                ///< As the case names it.
  std::vector<std::string> struct_fields{};  ///< Their types, if the case has to define `type`.
  std::string image_keys{};                  ///< For an image: its extents and format, as TOML.

  std::size_t size = 1;
  std::size_t lane_size = 1;
  bool is_floating = false;  ///< In any lane.
  bool is_untyped = false;   ///< The kernel takes plain bytes, and they are not floats.
  std::optional<error_bound> bound_elsewhere{};
  std::string explanation{};  ///< Of a type that was inferred, and of the bound.
};

/// `declared` is the parameter that takes the memory. `data_folder` holds its files.
/// `uses_floats` says whether the source mentions floating point. Only an output gets a bound.
element_description describe_elements(const saved_memory& memory,
                                      const declared_parameter& declared,
                                      const std::filesystem::path& data_folder, bool uses_floats,
                                      bool is_output);

}  // namespace clgauge::record
