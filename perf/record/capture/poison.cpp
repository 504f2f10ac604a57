#include "record/capture/poison.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "record/shared/whole_file.hpp"
#include "support/files.hpp"

namespace clgauge::record {
namespace {

/// Differs from `expected` in every lane, by more than any tolerance. Floats become NaN, which
/// spreads to whatever is computed from it, even by a product with zero.
std::string poison_for(std::string expected, const element_description& elements) {
  for (std::size_t at = 0; at < expected.size(); at += elements.lane_size) {
    const auto lane = std::span(expected).subspan(at, elements.lane_size);
    if (!elements.is_floating) {
      lane.back() ^= '\x80';
    } else {
      // A lane whose exponent starts with these bits may be NaN itself.
      std::ranges::fill(lane, (lane.back() & '\x7C') == '\x7C' ? '\0' : '\xFF');
    }
  }
  return expected;
}

/// Writes the poison to `file` in the store. Leaves the draft in any state if it returns false.
bool try_poison(case_draft& draft, case_draft::array& data, const std::string& file,
                replayer& suite) {
  const std::filesystem::path store = draft.folder().store();
  const auto start_from = [&](const std::string& bytes) {
    output_file(store / file).write(bytes);
    data.initial = file;
  };
  const std::string after = content_of(store / data.memory->after);
  std::string start = poison_for(after, data.elements);
  start_from(start);
  const std::optional<std::string> left = suite.bytes_left_in(draft, data);
  if (!left) return false;

  // A lane that still holds its poison was not written, and gets the program's value back.
  const std::string before = content_of(store / data.memory->before);
  const std::size_t size = data.elements.lane_size;
  std::size_t unwritten_bytes = 0;
  for (std::size_t at = 0; at < start.size(); at += size) {
    if (left->compare(at, size, start, at, size) != 0) continue;
    // The program's launch has changed it, so the kernel reads what is poisoned now.
    if (before.compare(at, size, after, at, size) != 0) return false;
    start.replace(at, size, before, at, size);
    unwritten_bytes += size;
  }
  if (unwritten_bytes == start.size()) return false;
  unwritten_bytes == 0 ? data.initial.clear() : start_from(start);
  return suite.passes_on_poison(draft);
}

}  // namespace

void poison_what_is_only_written(case_draft& draft, replayer& suite) {
  for (case_draft::array& data : draft.arrays) {
    if (!data.may_be_only_written) {
      data.starts_as_zeros =
          data.is_output() &&
          content_of(draft.folder().store() / data.memory->before).find_first_not_of('\0') ==
              std::string::npos;
      continue;
    }
    const case_draft::array recorded = data;
    const auto file = fmt::format("{}-{}-poisoned.bin", draft.name(), &data - draft.arrays.data());
    if (!try_poison(draft, data, file, suite)) data = recorded;
    // The poison takes room only if the case starts from it.
    if (data.initial != file) std::filesystem::remove(draft.folder().store() / file);
  }
}

}  // namespace clgauge::record
