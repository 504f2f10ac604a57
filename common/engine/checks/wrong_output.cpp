#include "engine/checks/wrong_output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cfloat>
#include <cmath>

namespace clgauge {

std::vector<model::wrong_output> wrong_outputs_of(const std::exception& error) {
  const auto* known = dynamic_cast<const wrong_outputs*>(&error);
  return known != nullptr ? known->outputs : std::vector<model::wrong_output>();
}

void largest_error::add(std::size_t index, const std::byte* got, const std::byte* expected) {
  type_->all_lanes([&](const element_type& lane, std::size_t at) {
    const double distance = lane.distance(got + at, expected + at);
    const double error = std::isfinite(distance) ? distance : DBL_MAX;
    // In a struct with floating-point fields, the tolerance applies to those alone.
    const tolerance own = lane.is_floating == type_->is_floating ? bounds_ : tolerance();
    if (error <= error_ || own.accepts(lane, got + at, expected + at)) return true;
    std::tie(error_, index_, lane_, lane_offset_) = std::tuple(error, index, &lane, at);
    std::copy_n(got + at, lane.size, got_.begin());
    expected_ = expected + at;
    return true;
  });
}

void largest_error::add(const largest_error& other) {
  if (other.error_ > error_ || (other.error_ == error_ && other.index_ < index_)) *this = other;
}

void largest_error::describe(std::span<const std::byte> expected,
                             model::wrong_output& output) const {
  output.largest_error = error_;
  output.index = index_;
  if (!type_->fields.empty()) output.lane = type_->name_of_lane(lane_offset_);
  output.got = lane_->format(got_.data());
  output.expected = lane_->format(expected_);
  for (std::size_t element = 0; element < expected.size(); element += type_->size) {
    type_->all_lanes([&](const element_type& lane, std::size_t at) {
      const std::complex<double> value = &lane == lane_ ? lane.widen(&expected[element + at]) : 0;
      const double size = value.imag() == 0 ? std::abs(value.real()) : std::abs(value);
      if (std::isfinite(size)) output.largest_expected = std::max(output.largest_expected, size);
      return true;
    });
  }
}

std::string largest_error_words(const model::wrong_output& output) {
  std::vector<std::string> place;
  place.reserve(output.coordinates.size() + 1);
  for (const std::uint64_t each : output.coordinates) {
    place.push_back(fmt::format("{} {}", "xyz"[place.size()], each));
  }
  if (!output.lane.empty()) place.push_back(output.lane);
  const bool is_finite = output.largest_error < DBL_MAX;
  std::string text =
      fmt::format("largest error {} at index {}{}: got {}, expected {}; ",
                  is_finite ? fmt::format("{:.3g}", output.largest_error) : "unbounded",
                  output.index, place.empty() ? "" : fmt::format(" ({})", fmt::join(place, ", ")),
                  output.got, output.expected);
  if (!is_finite || output.largest_expected == 0) {
    return text + fmt::format("the largest expected value is {:.3g}", output.largest_expected);
  }
  return text + fmt::format("that is {:.2g} times the largest expected value, {:.3g}",
                            output.largest_error / output.largest_expected,
                            output.largest_expected);
}

}  // namespace clgauge
