#include "clgauge/data_source.hpp"

#include "engine/data/lanes.hpp"

// AVX-512 multiplies eight 64-bit integers at once, which is most of the work of making data. Clang
// cannot clone a flattened function.
#if defined(__x86_64__) && !defined(__clang__)
#define CLGAUGE_WITH_AVX512_CLONE [[gnu::target_clones("arch=x86-64-v4", "default")]]
#else
#define CLGAUGE_WITH_AVX512_CLONE
#endif

namespace clgauge {
namespace {

CLGAUGE_WITH_AVX512_CLONE [[gnu::flatten]] void fill_piece_at_random(const element_type& scalar,
                                                                     std::byte* values,
                                                                     uint64_t seed,
                                                                     std::size_t first,
                                                                     std::size_t last) {
  const data_source data{"", seed};
  with_scalar_type(scalar, [&]<class T>(T) {
    T* const typed = reinterpret_cast<T*>(values);
    for (std::size_t index = first; index < last; ++index) typed[index] = data.random<T>(index);
  });
}

}  // namespace

void data_source::fill_at_random(const element_type& scalar, std::span<std::byte> values) const {
  for_each_piece(values.size() / scalar.size, [&](std::size_t first, std::size_t last) {
    fill_piece_at_random(scalar, values.data(), seed, first, last);
  });
}

void data_source::fill(const element_type& type, std::span<std::byte> elements) const {
  fill_lanes(type, elements, *this,
             [](auto values, const data_source& data, const std::string&) { data.fill(values); });
}

}  // namespace clgauge
