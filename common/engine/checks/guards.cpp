#include "engine/checks/guards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>

#include "engine/data/lanes.hpp"

namespace clgauge {
namespace {

/// Above any usual data, and yet finite when it is doubled.
template <class Real>
constexpr double far_real = std::is_same_v<Real, half>    ? 0x1p13
                            : std::is_same_v<Real, float> ? 0x1p124
                                                          : 0x1p1020;

/// `noise` makes the lanes differ, so that a stray copy from one guard zone to another shows.
template <class T>
T guard_lane(guard_values values, bool is_written, uint64_t noise) {
  if constexpr (std::is_integral_v<T>) {
    using limits = std::numeric_limits<T>;
    const auto step = static_cast<T>(1 + noise % (uint64_t{1} << (4 * sizeof(T))));
    return static_cast<T>(values == guard_values::high ? limits::max() - step
                                                       : limits::min() + step);
  } else {
    const double factor = 1 + static_cast<double>(noise % 1024) / 1024;
    if (values == guard_values::high) return static_cast<T>(factor * far_real<T>);
    // A stray `+= 1` would be lost in the rounding of a huge value.
    constexpr double moderate = 512;
    return static_cast<T>(-factor * (is_written ? moderate : far_real<T>));
  }
}

/// Whole elements that cover a guard zone.
std::vector<std::byte> extreme_elements(const element_type& type, guard_values values,
                                        bool is_written, uint64_t salt) {
  std::vector<std::byte> elements((block::guard_bytes + type.size - 1) / type.size * type.size);
  const bool is_complex = type.fields.empty() && type.name.starts_with("complex");
  const element_type& real = type.needs_fp64 ? type_of<double>() : type_of<float>();
  fill_lanes(is_complex ? real : type, elements, {"", scramble(salt)},
             [&]<class T>(std::span<T> lanes, const data_source& noise, const std::string&) {
               for (std::size_t index = 0; index < lanes.size(); ++index) {
                 lanes[index] = guard_lane<T>(values, is_written, noise.bits(index));
               }
             });
  return elements;
}

}  // namespace

void fill_with_guard_pattern(std::span<std::byte> bytes, uint64_t salt) {
  constexpr uint32_t nan_in_either_width = 0x7FF80000;
  constexpr std::size_t word_bytes = sizeof(uint32_t);
  const auto word = [salt](uint64_t index) {
    return static_cast<uint32_t>(index * 0x9E3779B1 + salt) | nan_in_either_width;
  };
  const std::size_t words = bytes.size() / word_bytes;
  for_each_piece(words, [&, start = bytes.data()](std::size_t first, std::size_t last) {
    for (std::size_t index = first; index < last; ++index) {
      const uint32_t value = word(index);
      std::memcpy(start + index * word_bytes, &value, word_bytes);
    }
  });
  std::ranges::fill(bytes.subspan(words * word_bytes), static_cast<std::byte>(word(words) | 0xA4));
}

void write_guards(block& memory, std::size_t element_bytes, const element_type& type,
                  guard_values values, bool is_written) {
  // Each block has its own, or a copy that overruns would only replace one guard with an equal one.
  std::vector<std::byte> bytes(block::guard_bytes);
  if (values == guard_values::high || values == guard_values::low) {
    bytes = extreme_elements(type, values, is_written, memory.serial);
  } else {
    fill_with_guard_pattern(bytes, memory.serial);
  }
  if (values == guard_values::for_reference) {
    for (std::byte& each : bytes) each = (~each & std::byte{0x0F}) | std::byte{0x30};
  }
  // In both zones, a whole element lies next to the array.
  memory.guard_before.assign(bytes.end() - block::guard_bytes, bytes.end());
  memory.guard_after.assign(bytes.begin(), bytes.begin() + block::guard_bytes);
  memory.write(0, memory.guard_before);
  memory.write(block::guard_bytes + element_bytes, memory.guard_after);
}

std::optional<std::string> check_guards(block& memory, std::size_t element_bytes,
                                        const element_type& type) {
  for (const std::size_t offset : {block::guard_bytes + element_bytes, std::size_t{0}}) {
    std::array<std::byte, block::guard_bytes> got{};
    memory.read(offset, got);
    const std::vector<std::byte>& intact = offset == 0 ? memory.guard_before : memory.guard_after;
    const auto changed = std::ranges::mismatch(got, intact).in1 - got.begin();
    if (changed == std::ssize(got)) continue;
    // Elements are counted from the array's end, or back from its start.
    const auto size = static_cast<std::ptrdiff_t>(type.size);
    const std::ptrdiff_t before_start = (std::ssize(got) - changed + size - 1) / size;
    const std::ptrdiff_t at =
        offset == 0 ? std::ssize(got) - before_start * size : changed / size * size;
    const std::ptrdiff_t index =
        offset == 0 ? -before_start : (static_cast<std::ptrdiff_t>(element_bytes) + at) / size;
    const bool is_whole = at >= 0 && at + size <= std::ssize(got);
    return fmt::format("was written outside its {} elements, first at index {}{}",
                       element_bytes / type.size, index,
                       is_whole ? ": got " + type.format(got.data() + at) : "");
  }
  return std::nullopt;
}

bool is_far_guard_value(const element_type& lane, const std::byte* value) {
  if (!lane.is_floating || lane.size == sizeof(half)) return false;
  const double magnitude = std::abs(lane.widen(value));
  return std::isfinite(magnitude) &&
         magnitude >= (lane.needs_fp64 ? far_real<double> : far_real<float>);
}

}  // namespace clgauge
