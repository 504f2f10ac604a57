#include "clgauge/detail/argument.hpp"

#include <fmt/format.h>

#include <cstring>
#include <fstream>

#include "clgauge/detail/problem.hpp"
#include "support/text.hpp"

namespace clgauge {

bool tolerance::accepts(const element_type& type, const std::byte* got,
                        const std::byte* expected) const {
  if (std::memcmp(got, expected, type.size) == 0) return true;
  if (is_exact() || !type.is_floating) return false;
  const double error = std::abs(type.widen(got) - type.widen(expected));
  return std::isfinite(error) && error <= absolute + relative * std::abs(type.widen(expected));
}

void tolerance::poison(const element_type& type, std::span<const std::byte> expected,
                       std::byte* to) const {
  if (!is_exact() && type.is_floating) {
    std::memset(to, 0xFF, expected.size());  // NaN.
    return;
  }
  for (std::size_t at = 0; at < expected.size(); ++at) to[at] = ~expected[at];
}

bool tolerance::is_poison(const element_type& type, const std::byte* got,
                          const std::byte* expected) const {
  std::vector<std::byte> poisoned(type.size);
  poison(type, {expected, type.size}, poisoned.data());
  return std::memcmp(got, poisoned.data(), type.size) == 0;
}

argument::argument(const element_type& type, const char* role)
    : type_(type), label_(fmt::format("argument {} ({})", problem::declaring().add(*this), role)) {}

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
