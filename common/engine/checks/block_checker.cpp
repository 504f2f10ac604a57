#include "engine/checks/block_checker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <mutex>
#include <vector>

namespace clgauge {
namespace {

using bytes_view = std::span<const std::byte>;

/// Small enough to stay in a CPU's cache; large enough to hide a GPU's latency.
struct staging {
  explicit staging(device& device)
      : size(device.shares_host_memory() ? 4 << 20 : 32 << 20), memory(device, size) {}
  std::size_t size;
  pinned_bytes memory;
};

/// Gives `use` the `size` bytes from `offset` on, each window with its distance from the first: all
/// at once where the host can reach them, else piece by piece through the staging memory.
void for_each_window(const block_checker& checker, std::size_t offset, std::size_t size,
                     block::access kind,
                     const std::function<void(std::size_t, std::span<std::byte>)>& use) {
  block& memory = checker.memory;
  if (size == 0) return;
  if (memory.with_host_access(offset, size, kind, [&](std::byte* all) { use(0, {all, size}); }))
    return;
  const staging& stage = checker.device.shared<staging>();
  const std::size_t whole_elements = stage.size / checker.type.size * checker.type.size;
  if (whole_elements == 0) throw std::logic_error("an element is larger than the staging memory");
  for (std::size_t at = 0; at < size; at += whole_elements) {
    const std::span window(stage.memory.data(), std::min(whole_elements, size - at));
    if (kind == block::access::read) memory.read(offset + at, window);
    use(at, window);
    if (kind == block::access::overwrite) memory.write(offset + at, window);
  }
}

struct differences {
  largest_error largest;
  std::size_t count = 0;
  std::size_t first = 0;
  std::string detail{};
};

/// Adds to `found` the elements of `got`, whose first has the index `base`, that are wrong.
void find_differences(const block_checker& checker, std::size_t base, const std::byte* got,
                      bytes_view expected, differences& found) {
  const std::size_t size = checker.type.size;
  std::mutex mutex;
  for_each_piece(expected.size() / size, [&](std::size_t first, std::size_t last) {
    if (std::memcmp(got + first * size, &expected[first * size], (last - first) * size) == 0)
      return;
    std::size_t count = 0;
    std::size_t earliest = 0;
    largest_error largest(checker.type, checker.tolerance);
    for (std::size_t index = first; index < last; ++index) {
      if (checker.tolerance.accepts(checker.type, got + index * size, &expected[index * size])) {
        continue;
      }
      if (count++ == 0) earliest = index;
      largest.add(base + index, got + index * size, &expected[index * size]);
    }
    const std::scoped_lock lock(mutex);
    if (count > 0 && (found.count == 0 || base + earliest < found.first)) {
      found.first = base + earliest;
      found.detail = checker.tolerance.describe_mismatch(checker.type, got + earliest * size,
                                                         &expected[earliest * size]);
    }
    found.count += count;
    found.largest.add(largest);
  });
}

/// The same for any order of the same elements. One changed element of up to 8 bytes always
/// changes it; more cancel out once in 2^64 times.
template <class Word>
uint64_t multiset_hash(bytes_view elements, std::size_t size) {
  uint64_t sum = 0;
  for (std::size_t at = 0; at < elements.size(); at += size) {
    uint64_t hash = 0;
    for (std::size_t part = 0; part < size; part += sizeof(Word)) {
      Word word = 0;
      std::memcpy(&word, &elements[at + part], sizeof word);
      hash = (part % sizeof hash == 0 ? scramble(hash) : hash << 8 * sizeof word) ^ word;
    }
    sum += scramble(hash);
  }
  return sum;
}

struct sorted_element {
  double value;  ///< The real part of the first lane; infinity for NaN.
  const std::byte* bytes;
};

std::vector<sorted_element> in_rising_order(bytes_view elements, const element_type& type) {
  const auto ordered = [](double part) { return std::isnan(part) ? INFINITY : part; };
  std::vector<sorted_element> sorted;
  sorted.reserve(elements.size() / type.size);
  for (std::size_t at = 0; at < elements.size(); at += type.size) {
    sorted.push_back({ordered(type.scalar().widen(&elements[at]).real()), &elements[at]});
  }
  std::ranges::sort(sorted, [&](const sorted_element& left, const sorted_element& right) {
    if (left.value != right.value) return left.value < right.value;
    bool is_less = false;
    type.all_lanes([&](const element_type& lane, std::size_t at) {
      const double own = ordered(lane.widen(left.bytes + at).real());
      const double other = ordered(lane.widen(right.bytes + at).real());
      const int order =
          own == other ? std::memcmp(left.bytes + at, right.bytes + at, lane.size) : 0;
      is_less = own < other || order < 0;
      return own == other && order == 0;
    });
    return is_less;
  });
  return sorted;
}

/// Pairs each expected element with an acceptable one of `got`, and moves that to its place, so
/// that only the elements without a partner differ.
void align_with(const block_checker& checker, bytes_view expected, std::byte* got) {
  const element_type& type = checker.type;
  const std::vector<std::byte> had(got, got + expected.size());
  std::vector<sorted_element> candidates = in_rising_order(had, type);
  std::vector<std::byte*> unpaired;
  // Real numbers pair up in rising order. Complex ones, vectors and structs need a search among
  // their neighbours, whose limit keeps a wrong result from taking quadratic time.
  constexpr std::ptrdiff_t most_neighbours = 1024;
  auto lowest = candidates.begin();
  for (const sorted_element& wanted : in_rising_order(expected, type)) {
    const double reach = checker.tolerance.around(std::abs(type.scalar().widen(wanted.bytes)));
    while (lowest != candidates.end() &&
           (lowest->bytes == nullptr || lowest->value < wanted.value - reach)) {
      ++lowest;
    }
    const auto end = lowest + std::min(most_neighbours, candidates.end() - lowest);
    const auto partner = std::find_if(lowest, end, [&](const sorted_element& each) {
      return each.value > wanted.value + reach ||
             (each.bytes != nullptr && checker.tolerance.accepts(type, each.bytes, wanted.bytes));
    });
    std::byte* place = got + (wanted.bytes - expected.data());
    if (partner == end || partner->value > wanted.value + reach) {
      unpaired.push_back(place);
    } else {
      std::memcpy(place, std::exchange(partner->bytes, nullptr), type.size);
    }
  }
  std::erase_if(candidates, [](const sorted_element& each) { return each.bytes == nullptr; });
  for (std::size_t index = 0; index < unpaired.size(); ++index) {
    std::memcpy(unpaired[index], candidates[index].bytes, type.size);
  }
}

}  // namespace

std::optional<difference> block_checker::compare(std::size_t first, bytes_view expected,
                                                 std::span<const range> unordered) const {
  const std::size_t start = block::guard_bytes + first * type.size;
  differences found{{type, tolerance}};
  if (unordered.empty()) {
    for_each_window(*this, start, expected.size(), block::access::read,
                    [&](std::size_t at, std::span<std::byte> got) {
                      find_differences(*this, first + at / type.size, got.data(),
                                       expected.subspan(at, got.size()), found);
                    });
  } else {
    const host_bytes got = host_bytes::on_huge_pages(expected.size());
    memory.read(start, {got.data(), expected.size()});
    for (const auto& [from, to] : unordered) {
      const bytes_view wanted =
          expected.subspan((from - first) * type.size, (to - from) * type.size);
      std::byte* had = got.data() + (from - first) * type.size;
      const auto hash =
          type.size % sizeof(uint32_t) == 0 ? multiset_hash<uint32_t> : multiset_hash<uint8_t>;
      if (hash({had, wanted.size()}, type.size) == hash(wanted, type.size)) {
        std::memcpy(had, wanted.data(), wanted.size());
      } else {
        align_with(*this, wanted, had);
      }
    }
    find_differences(*this, first, got.data(), expected, found);
  }
  if (found.count == 0) return std::nullopt;
  model::wrong_output figures{"", expected.size() / type.size, found.count, found.first};
  found.largest.describe(expected, figures);
  return difference{
      fmt::format("{} of {} elements differ{}, first at index {}: {}", found.count,
                  figures.elements, unordered.empty() ? "" : " in every allowed order", found.first,
                  found.detail),
      figures};
}

void block_checker::write_preset(preset values, std::size_t first, bytes_view expected) const {
  const auto fill = [&](std::size_t at, std::span<std::byte> window) {
    for_each_piece(window.size() / type.size, [&](std::size_t from, std::size_t to) {
      const bytes_view piece = expected.subspan(at + from * type.size, (to - from) * type.size);
      std::byte* place = &window[from * type.size];
      values == preset::poison ? tolerance.poison(type, piece, place)
                               : void(std::ranges::copy(piece, place));
    });
  };
  for_each_window(*this, block::guard_bytes + first * type.size, expected.size(),
                  block::access::overwrite, fill);
}

void block_checker::set_all_bits(std::size_t bytes) const {
  const auto fill = [](std::size_t /*at*/, std::span<std::byte> window) {
    for_each_piece(window.size(), [&](std::size_t from, std::size_t to) {
      std::memset(&window[from], 0xFF, to - from);
    });
  };
  for_each_window(*this, block::guard_bytes, bytes, block::access::overwrite, fill);
}

void block_checker::copy_to(std::span<std::byte> copy) const {
  const auto take = [&](std::size_t at, std::span<std::byte> window) {
    for_each_piece(window.size(), [&](std::size_t from, std::size_t to) {
      std::memcpy(&copy[at + from], &window[from], to - from);
    });
  };
  for_each_window(*this, block::guard_bytes, copy.size(), block::access::read, take);
}

}  // namespace clgauge
