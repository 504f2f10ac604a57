#pragma once

// What it takes to judge a wrong result: whether it is a rounding error or a real fault.

#include <span>
#include <string>
#include <vector>

#include "clgauge/detail/argument.hpp"
#include "model/result.hpp"

namespace clgauge {

/// A wrong_result that has the figures of each output that differs.
struct wrong_outputs : wrong_result {
  wrong_outputs(const std::string& message, std::vector<model::wrong_output> all)
      : wrong_result(message), outputs(std::move(all)) {}
  std::vector<model::wrong_output> outputs;
};

/// Those of `error`, if it has any.
std::vector<model::wrong_output> wrong_outputs_of(const std::exception& error);

/// Finds the largest error among the wrong elements that it is shown.
class largest_error {
 public:
  largest_error(const element_type& type, tolerance bounds) : type_(&type), bounds_(bounds) {}

  void add(std::size_t index, const std::byte* got, const std::byte* expected);

  /// Of equal errors, it keeps the one with the lower index.
  void add(const largest_error& other);

  /// Sets the members of `output` that describe it. `expected` are all elements of the output.
  void describe(std::span<const std::byte> expected, model::wrong_output& output) const;

 private:
  const element_type* type_;
  tolerance bounds_;
  double error_ = -1;
  std::size_t index_ = 0;
  const element_type* lane_ = nullptr;
  std::size_t lane_offset_ = 0;
  std::array<std::byte, sizeof(complex128)> got_{};
  const std::byte* expected_ = nullptr;
};

/// Such as "largest error 0.5 at index 7 (x 1, y 2): got 3.5, expected 3; that is 0.0078 times the
/// largest expected value, 64".
std::string largest_error_words(const model::wrong_output& output);

}  // namespace clgauge
