#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>

#include "clgauge/data_source.hpp"
#include "clgauge/element_type.hpp"
#include "clgauge/image_layout.hpp"
#include "clgauge/memory.hpp"

namespace clgauge {

namespace model {
struct array_info;
}

/// A result differs from the reference's, or something was written that must not be.
struct wrong_result : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// How far a result may be from `expected`: `absolute + relative * |expected|`.
/// With neither, the bits must be equal. NaN is within no tolerance of a number. It applies to each
/// lane; in a struct that has floating-point fields, to those alone.
struct tolerance {
  double absolute = 0;
  double relative = 0;

  bool operator==(const tolerance&) const = default;
  bool is_exact() const { return absolute == 0 && relative == 0; }
  double around(double magnitude) const { return absolute + relative * magnitude; }
  bool accepts(const element_type& type, const std::byte* got, const std::byte* expected) const;

  /// The offset of the first lane that it does not accept, if any.
  std::optional<std::size_t> wrong_lane(const element_type& type, const std::byte* got,
                                        const std::byte* expected) const;

  /// "got A, expected B", after the name of the wrong lane if the type has several.
  std::string describe_mismatch(const element_type& type, const std::byte* got,
                                const std::byte* expected) const;

  /// Writes values that it accepts for none of `expected`.
  void poison(const element_type& type, std::span<const std::byte> expected, std::byte* to) const;
  bool is_poison(const element_type& type, const std::byte* got, const std::byte* expected) const;
};

/// What the outputs hold before a call.
enum class preset { poison, expected };

/// What an argument costs, in bytes. Doubles, since a refused size may overflow an integer.
struct footprint {
  double moved = 0;       ///< By one call.
  double harness = 0;     ///< The host's copies for checking.
  double timed = 0;       ///< In `space`.
  double allocation = 0;  ///< The largest single one.
  const memory_space* space = nullptr;
  bool is_input = false;
  bool is_output = false;
  bool is_in_place = false;
  std::size_t elements = 0;
  bool needs_fp64 = false;
  const image_layout* image = nullptr;
};

/// A member of an operation's struct, as the harness sees it. It joins the problem that is being
/// declared, so the struct needs no list of its members.
class argument {
 public:
  argument(const argument&) = delete;
  argument& operator=(const argument&) = delete;
  virtual ~argument() = default;

  /// May be set in `reference()`; or in an implementation, for that implementation alone.
  clgauge::tolerance tolerance;

 protected:
  argument(const element_type& type, const char* role);

  const element_type& type_;
  std::string name_;   ///< Of its files under --dump; by default, its number.
  std::string label_;  ///< Such as "argument 2 (output)".
  bool is_reference_done_ = false;

 private:
  friend class problem;

  virtual footprint measure(const placement& where) const = 0;
  virtual void generate(const data_source& data) = 0;
  virtual void place(device& device, const placement& where) = 0;

  /// Takes the place of `owner`, the same argument of a problem with other data: the calls that
  /// were prepared for that one then work on this one's data. `release_memory` ends that.
  virtual void share_memory_of(argument& owner) = 0;
  virtual void release_memory() {}

  /// Writes the initial data to the timed memory again.
  virtual void upload() {}

  /// Throws wrong_result if the guard zones have lost their present values.
  virtual void change_guards(guard_values /*values*/) {}

  /// What is expected is settled from here on.
  virtual void end_reference() {}

  /// The elements that are checked, as they should be and as a call finds them. Each is empty if
  /// the argument has none.
  virtual std::span<const std::byte> expected_bytes() const = 0;
  virtual std::span<const std::byte> initial_bytes() const { return {}; }

  /// Fills an output. An in-place argument becomes as it was.
  virtual void preset_output(preset values) = 0;
  virtual void restore() {}

  /// Both throw wrong_result.
  virtual void check_output() = 0;
  virtual void check_input() {}

  virtual void dump(const std::filesystem::path& stem) = 0;
  virtual void describe(model::array_info& info) const = 0;

  clgauge::tolerance tolerance_from_reference_;
};

/// Writes `stem` + "-" + `what` + ".npy", which `numpy.load` reads.
void save_array(const std::filesystem::path& stem, const std::string& what,
                const element_type& type, std::span<const std::byte> bytes);

}  // namespace clgauge
