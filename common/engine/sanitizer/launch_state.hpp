#pragma once

// The buffer of 64-bit words in which a sanitized launch keeps its records and leaves its findings:
//
//   header | four words for each array | log | cells of global memory | work-groups' slots
//
// An array's words are its size, how much of it has cells, its first cell, and how far into it the
// kernel's pointer is. A slot holds a work-group's number, two words for each work-item's progress
// through barriers, and the cells of its local memory. sanitizer.cl gets each number here as a
// macro, so the two cannot disagree.

#include <cstdint>
#include <string>
#include <vector>

#include "engine/instrumented/twin.hpp"
#include "source/reader.hpp"

namespace clgauge::sanitizer {

/// The words of the header.
namespace header {
enum : std::size_t {
  // From the host.
  slots,
  slot_items,
  slot_words,
  first_slot,
  sub_group_size,
  global_granule_shift,

  // From the kernel.
  groups_with_slots,
  has_too_many_barriers,
  local_size,
  group_count = local_size + 3,
  size = group_count + 3,
};
}  // namespace header

struct bit_field {
  unsigned shift;
  unsigned bits;

  constexpr std::uint64_t most() const { return (std::uint64_t{1} << bits) - 1; }
  constexpr std::uint64_t of(std::uint64_t word) const { return word >> shift & most(); }
  constexpr bit_field next(unsigned width) const { return {shift + bits, width}; }
};

/// The fields of an access's record. sanitizer.cl relies on their order.
namespace record {
inline constexpr bit_field site{0, 12};
inline constexpr bit_field value = site.next(7);  ///< A hash of what it writes.
inline constexpr bit_field repeated = value.next(1);
inline constexpr bit_field atomic = repeated.next(1);
inline constexpr bit_field sub_epoch = atomic.next(5);  ///< Sub-group barriers within the epoch.
inline constexpr bit_field epoch = sub_epoch.next(12);  ///< Barriers so far, from 1.
inline constexpr bit_field who = epoch.next(26);        ///< The work-group, and the item within it.
static_assert(who.shift + who.bits == 64);
}  // namespace record

/// The log has an entry for each site and each of these. `misled` is no fault of the kernel: the
/// driver has sent a work-item the wrong way at a branch.
enum class event {
  barrier,
  misled,
  stray,
  outside_image,
  misaligned,
  race,
  lockstep,
  unset,
  count
};

inline constexpr std::uint64_t no_array = 0xFFFF'FFFF;

/// `clg_report` fills it, and its callers say what the last three words are.
struct log_entry {
  std::uint32_t count = 0;
  std::uint32_t unused = 0;
  std::uint64_t array = 0;
  std::uint64_t who = 0;
  std::uint64_t place = 0;
  std::uint64_t other = 0;
  std::uint64_t extent = 0;
};

/// The library, to put before the instrumented text. Throws source::unreadable if the kernel is too
/// large for it.
std::string library_for(const source::kernel_reading& kernel);

class launch_state {
 public:
  launch_state(device& device, const source::kernel_reading& kernel, const kernel_launch& launch);

  const compute::buffer& buffer() const { return buffer_; }

  /// Waits for the launch.
  void download();

  // After `download`.
  std::uint64_t word(std::size_t index) const { return words_.at(index); }
  log_entry entry(std::size_t site, event kind) const;
  unsigned item_bits() const;

  /// What was checked only in part.
  std::vector<std::string> limits() const;

 private:
  std::uint64_t cells_for(std::uint64_t bytes, std::uint64_t granule) const;
  std::size_t start_of_entry(std::size_t site, event kind) const;
  void log_abandoned_barriers();
  void describe_array(std::size_t index, std::uint64_t size, std::uint64_t tracked,
                      std::uint64_t first_cell);
  void add_global_cells(const kernel_launch& launch, std::uint64_t most_words);
  void add_slots(const kernel_launch& launch, std::uint64_t most_words);
  void note_if_partial(std::size_t index, std::uint64_t tracked, std::uint64_t size);

  const source::kernel_reading& kernel_;
  compute::command_queue queue_;
  std::vector<std::uint64_t> words_;  ///< Up to the end of the log.
  std::uint64_t total_words_;
  bool tracks_global_memory_ = false;
  std::vector<std::string> limits_;
  compute::buffer buffer_;
};

}  // namespace clgauge::sanitizer
