#include "clgauge/results.hpp"

#include <fmt/format.h>

#include <cstring>

#include "model/result.hpp"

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
  if (!type_.fields.empty()) {
    throw wrong_result(
        fmt::format("{} is wrong: {}", label_,
                    tolerance.describe_mismatch(type_, location_, expected_.data())));
  }
  const bool unwritten = tolerance.is_poison(type_, location_, expected_.data());
  throw wrong_result(fmt::format("{} is wrong: got {}{}, expected {}", label_, format(location_),
                                 unwritten ? " (never written)" : "", format(expected_.data())));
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
