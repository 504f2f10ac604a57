#pragma once

#include "cases/description.hpp"
#include "clgauge/detail/array_argument.hpp"

namespace clgauge::cases {

/// An entry of [data], as an argument of the problem that is being declared.
class case_array final : public array_argument {
 public:
  /// Evaluates all of the entry's expressions, and throws usage_error if one is wrong.
  case_array(const data_description& data, const parameter_values& parameters);

  const data_description& data() const { return data_; }

  /// In NumPy's order, with an image's width last.
  const std::vector<std::size_t>& extents() const { return extents_; }

  /// A recorded kernel may round differently on another device, or once it has been edited.
  void set_tolerance(bool may_round_differently);

  /// Throws usage_error unless the file has as many elements as this.
  void expect_size_of(const array_file& file) const;

  /// Whether a lane of an expected output has all bits set, as `before_device_reference` leaves it.
  bool may_have_unwritten_lanes() const;

  using array_argument::after_device_reference;
  using array_argument::all_expected;
  using array_argument::all_initial;
  using array_argument::before_device_reference;
  using array_argument::download;
  using array_argument::svm_elements;

  /// Set before the data are made, to move their real values by so many units in the last place.
  double nudged_by = 0;

 private:
  case_array(const data_description& data, const parameter_values& parameters,
             std::vector<std::size_t> extents);
  static role role_of(const data_description& data);
  void adopt(std::byte* initial, std::byte* expected, const data_source& source) override;
  void make_default_data(std::span<std::byte> elements, const data_source& source) const;
  void describe(model::array_info& info) const override;

  const data_description& data_;
  std::vector<std::size_t> extents_;
  std::vector<std::byte> fill_;  ///< One element.

  /// By field: the low end of its range and then the high end, as scalars.
  std::map<std::string, std::vector<std::byte>> ranges_;
  clgauge::tolerance tolerance_here_;
  clgauge::tolerance tolerance_elsewhere_;
};

}  // namespace clgauge::cases
