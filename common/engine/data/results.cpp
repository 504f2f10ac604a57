#include "clgauge/results.hpp"

#include <fmt/format.h>

#include <cstring>

#include "engine/checks/wrong_output.hpp"

namespace clgauge {

scalar_argument::scalar_argument(const element_type& type, const char* role, void* value,
                                 const void* expected)
    : argument(type, role),
      own_(static_cast<std::byte*>(value)),
      location_(own_),
      reference_value_(static_cast<const std::byte*>(expected)) {}

void scalar_argument::preset_output(preset values) {
  values == preset::poison ? tolerance.poison(type_, expected_, location_)
                           : void(std::ranges::copy(expected_, location_));
}

void scalar_argument::check_output() {
  if (tolerance.accepts(type_, location_, expected_.data())) return;
  largest_error error(type_, tolerance);
  error.add(0, location_, expected_.data());
  model::wrong_output figures{name_, 1, 1};
  error.describe(expected_, figures);
  const bool unwritten = tolerance.is_poison(type_, location_, expected_.data());
  const std::string values =
      type_.fields.empty()
          ? fmt::format("got {}{}, expected {}", format(location_),
                        unwritten ? " (never written)" : "", format(expected_.data()))
          : tolerance.describe_mismatch(type_, location_, expected_.data());
  // Only floating-point results can be off by a mere rounding error.
  const std::string size = type_.is_floating ? "\n" + largest_error_words(figures) : "";
  throw wrong_outputs(fmt::format("{} is wrong: {}{}", label_, values, size), {figures});
}

void scalar_argument::dump(const std::filesystem::path& stem) {
  save_array(stem, "expected", type_, expected_);
  save_array(stem, "output", type_, {location_, type_.size});
}

void scalar_argument::describe(model::array_info& info) const {
  info.role = "output";
  info.bytes = type_.size;
}

std::string position::format(const std::byte* bytes) const {
  uint64_t index = 0;
  std::memcpy(&index, bytes, sizeof index);
  if (index >= array_.size()) return fmt::format("index {}", index);
  return fmt::format("index {} (value {})", index, array_.format_element(index));
}

}  // namespace clgauge
