#include "clgauge/detail/argument.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>

#include "clgauge/detail/problem.hpp"
#include "support/text.hpp"

namespace clgauge {

namespace {

/// NaN, which is within no tolerance of a number; or zero where NaN is expected.
template <class Real>
void poison_reals(std::span<const std::byte> expected, std::byte* to) {
  for (std::size_t at = 0; at < expected.size(); at += sizeof(Real)) {
    Real value = 0;
    std::memcpy(&value, &expected[at], sizeof value);
    std::memset(to + at, std::isnan(value) ? 0 : 0xFF, sizeof value);
  }
}

}  // namespace

bool tolerance::accepts(const element_type& type, const std::byte* got,
                        const std::byte* expected) const {
  if (std::memcmp(got, expected, type.size) == 0) return true;
  if (is_exact()) return false;
  const double error = type.distance(got, expected);
  return error == 0 || (std::isfinite(error) && error <= around(std::abs(type.widen(expected))));
}

void tolerance::poison(const element_type& type, std::span<const std::byte> expected,
                       std::byte* to) const {
  if (is_exact()) {
    std::ranges::transform(expected, to, [](std::byte value) { return ~value; });
  } else if (type.is_floating) {
    (type.needs_fp64 ? poison_reals<double> : poison_reals<float>)(expected, to);
  } else {
    // Half of the type's range away. With every bit flipped, 0 would become its neighbour, -1.
    std::ranges::copy(expected, to);
    for (std::size_t top = type.size - 1; top < expected.size(); top += type.size) {
      to[top] ^= std::byte{0x80};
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
    : type_(type), label_(fmt::format("argument {} ({})", problem::declaring().add(*this), role)) {}

std::string argument::why_tolerance_is_too_wide() const {
  if (tolerance.is_exact()) return "";
  const std::span<const std::byte> expected = expected_bytes();
  const std::vector<std::byte> zero(type_.size);
  // `values` are one element if `step` is zero.
  const auto passes_though_wrong = [&](const std::byte* values, std::size_t step) {
    bool differs = false;
    for (std::size_t at = 0; at < expected.size(); at += type_.size, values += step) {
      if (!tolerance.accepts(type_, values, &expected[at])) return false;
      differs = differs || type_.distance(values, &expected[at]) > 0;
    }
    return differs;
  };
  const bool accepts_zeros = passes_though_wrong(zero.data(), 0);
  if (!accepts_zeros &&
      (initial_bytes().empty() || !passes_though_wrong(initial_bytes().data(), type_.size))) {
    return "";
  }
  return fmt::format("{} has a tolerance (absolute {:g}, relative {:g}) so wide that {} would pass",
                     label_, tolerance.absolute, tolerance.relative,
                     accepts_zeros ? "all zeros" : "the unchanged input");
}

void save_array(const std::filesystem::path& stem, const std::string& what,
                const element_type& type, std::span<const std::byte> bytes) {
  const std::string path = fmt::format("{}-{}.npy", stem.string(), what);
  const std::string header =
      fmt::format("{{'descr': '={}', 'fortran_order': False, 'shape': ({},)}}", type.numpy_name,
                  bytes.size() / type.size);
  std::ofstream file(path, std::ios::binary);
  // Format 1.0, then the length of a header that is padded so that the data start at byte 128.
  file.write("\x93NUMPY\x01\x00\x76\x00", 10) << fmt::format("{:<117}\n", header);
  file.write(reinterpret_cast<const char*>(bytes.data()),
             static_cast<std::streamsize>(bytes.size()));
  if (!file.flush()) {
    throw std::runtime_error(
        fmt::format("cannot write {}: {}", shell_quote(path), std::strerror(errno)));
  }
}

}  // namespace clgauge
