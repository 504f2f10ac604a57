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

class poisoner {
 public:
  poisoner(case_draft& draft, case_draft::array& data, replayer& suite)
      : draft_(draft), data_(data), suite_(suite) {}

  /// Leaves the draft in any state if it returns false.
  bool try_poison() {
    const std::string after = content_of(store_ / data_.memory->after);
    std::string start = poison_for(after, data_.elements);
    // As plain bytes it has no padding, and any lane that is not written fails the call.
    const output_check settled =
        std::exchange(data_.check, {.type = data_.memory->is_image() ? "" : "uchar"});
    start_from(start);
    const std::optional<std::string> left = suite_.bytes_left_in(draft_, data_);
    data_.check = settled;
    if (!left) return false;

    // A lane that still holds its poison was not written, and gets the program's value back.
    const std::string before = content_of(store_ / data_.memory->before);
    const std::size_t size = data_.elements.lane_size;
    std::size_t unwritten_bytes = 0;
    for (std::size_t at = 0; at < start.size(); at += size) {
      if (left->compare(at, size, start, at, size) != 0) continue;
      // The program's launch has changed it, so the kernel reads what is poisoned now.
      if (before.compare(at, size, after, at, size) != 0) return false;
      start.replace(at, size, before, at, size);
      unwritten_bytes += size;
    }
    if (unwritten_bytes == start.size()) return false;
    unwritten_bytes == 0 ? data_.initial.clear() : start_from(start);
    return suite_.passes_on_poison(draft_);
  }

  /// Its poison takes room only if the case starts from that.
  void remove_unused_file() const {
    if (data_.initial != file_) std::filesystem::remove(store_ / file_);
  }

 private:
  void start_from(const std::string& bytes) {
    output_file(store_ / file_).write(bytes);
    data_.initial = file_;
  }

  case_draft& draft_;
  case_draft::array& data_;
  replayer& suite_;
  std::filesystem::path store_ = draft_.folder().store();
  std::string file_ =
      fmt::format("{}-{}-poisoned.bin", draft_.name(), &data_ - draft_.arrays.data());
};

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
    poisoner attempt(draft, data, suite);
    if (!attempt.try_poison()) data = recorded;
    attempt.remove_unused_file();
  }
}

}  // namespace clgauge::record
