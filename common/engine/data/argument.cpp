#include "clgauge/detail/argument.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "clgauge/detail/problem.hpp"
#include "engine/checks/guards.hpp"
#include "engine/data/array_file.hpp"

namespace clgauge {

namespace {

/// NaN, which is within no tolerance of a number; or zero where NaN is expected.
template <class Real>
void poison_reals(std::span<const std::byte> expected, std::byte* to) {
  for (std::size_t at = 0; at < expected.size(); at += sizeof(Real)) {
    Real value{};
    std::memcpy(&value, &expected[at], sizeof value);
    std::memset(to + at, std::isnan(+value) ? 0 : 0xFF, sizeof value);
  }
}

/// Poisons `expected`, which are all lanes of one type, for a tolerance that is not exact.
void poison_lanes(const element_type& lane, std::span<const std::byte> expected, std::byte* to) {
  if (lane.is_floating) {
    return (lane.needs_fp64             ? poison_reals<double>
            : lane.size == sizeof(half) ? poison_reals<half>
                                        : poison_reals<float>)(expected, to);
  }
  // Half of the type's range away. With every bit flipped, 0 would become its neighbour, -1.
  std::ranges::copy(expected, to);
  for (std::size_t top = lane.size - 1; top < expected.size(); top += lane.size) {
    to[top] ^= std::byte{0x80};
  }
}

}  // namespace

std::optional<std::size_t> tolerance::wrong_lane(const element_type& type, const std::byte* got,
                                                 const std::byte* expected) const {
  std::size_t last_tried = 0;
  const bool is_right = type.all_lanes([&](const element_type& lane, std::size_t at) {
    last_tried = at;
    if (std::memcmp(got + at, expected + at, lane.size) == 0) return true;
    // Beside a real number, an integer is an index or a count, which rounding does not excuse.
    if (is_exact() || lane.is_floating != type.is_floating) return false;
    const double error = lane.distance(got + at, expected + at);
    return error == 0 ||
           (std::isfinite(error) && error <= around(std::abs(lane.widen(expected + at))));
  });
  return is_right ? std::nullopt : std::optional(last_tried);
}

bool tolerance::accepts(const element_type& type, const std::byte* got,
                        const std::byte* expected) const {
  return !wrong_lane(type, got, expected);
}

std::string tolerance::describe_mismatch(const element_type& type, const std::byte* got,
                                         const std::byte* expected) const {
  const std::size_t at = wrong_lane(type, got, expected).value_or(0);
  const element_type* wrong = &type;
  type.all_lanes([&](const element_type& lane, std::size_t offset) {
    wrong = &lane;
    return offset != at;
  });
  const bool is_unwritten = is_poison(*wrong, got + at, expected + at);
  const auto is_nan = [&](const std::byte* value) {
    return std::isnan(wrong->widen(value + at).real());
  };
  const char* hint = "";
  if (!is_unwritten && is_nan(got)) {
    hint = is_nan(expected) ? " with other bits; under a tolerance, any NaN passes for another"
                            : "; a read outside an array gives NaN";
  } else if (!is_unwritten && is_far_guard_value(*wrong, got + at) &&
             !is_far_guard_value(*wrong, expected + at)) {
    hint = "; a read outside an array gives such values";
  }
  return fmt::format("{}got {}{}, expected {}{}",
                     type.fields.empty() ? "" : "in " + type.name_of_lane(at) + ", ",
                     wrong->format(got + at), is_unwritten ? " (never written)" : "",
                     wrong->format(expected + at), hint);
}

void tolerance::poison(const element_type& type, std::span<const std::byte> expected,
                       std::byte* to) const {
  if (is_exact()) {
    std::ranges::transform(expected, to, [](std::byte value) { return ~value; });
  } else if (!type.is_struct()) {
    poison_lanes(type.scalar(), expected, to);
  } else {
    std::ranges::copy(expected, to);
    for (std::size_t element = 0; element < expected.size(); element += type.size) {
      for (const field& run : type.fields) {
        const std::size_t at = element + run.offset;
        poison_lanes(*run.scalar, expected.subspan(at, run.count * run.scalar->size), to + at);
      }
    }
  }
}

bool tolerance::is_poison(const element_type& type, const std::byte* got,
                          const std::byte* expected) const {
  std::vector<std::byte> poisoned(type.size);
  poison(type, {expected, type.size}, poisoned.data());
  return std::memcmp(got, poisoned.data(), type.size) == 0;
}

argument::argument(const element_type& type, const char* role)
    : type_(type),
      name_(std::to_string(problem::declaring().add(*this))),
      label_(fmt::format("argument {} ({})", name_, role)) {}

void save_array(const std::filesystem::path& stem, const std::string& what,
                const element_type& type, std::span<const std::byte> bytes) {
  write_npy(fmt::format("{}-{}.npy", stem.string(), what), type, bytes);
}

}  // namespace clgauge
