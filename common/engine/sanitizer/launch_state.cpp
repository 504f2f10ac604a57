#include "engine/sanitizer/launch_state.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>
#include <ranges>

#include "sanitizer.cl.hpp"
#include "support/text.hpp"

namespace clgauge::sanitizer {
namespace {

constexpr std::uint64_t array_words = 4;
constexpr std::uint64_t entry_words = sizeof(log_entry) / sizeof(std::uint64_t);
constexpr auto events = static_cast<std::uint64_t>(event::count);

// These bound a launch's memory, and the time that it spends on races.
constexpr std::uint64_t most_bytes_for_global_cells = 96 << 20;
constexpr std::uint64_t most_bytes_for_slots = 64 << 20;
constexpr std::uint64_t most_slots = 32;

std::uint64_t start_of_log(const source::kernel_reading& kernel) {
  return header::size + array_words * kernel.launch_arrays;
}

bool reaches(const source::kernel_reading& kernel, std::string_view part_of_name) {
  return std::ranges::any_of(kernel.built_ins,
                             [&](const std::string& name) { return name.contains(part_of_name); });
}

bool uses_slots(const source::kernel_reading& kernel) {
  return std::ranges::contains(kernel.arrays, "local", &source::array::space) ||
         reaches(kernel, "barrier");
}

std::uint32_t local_granule(const source::kernel_reading& kernel) {
  std::uint32_t granule = 4;
  for (const source::array& array : kernel.arrays) {
    if (array.space == "local") granule = std::min(granule, array.granule);
  }
  return granule;
}

std::uint64_t cell_words(const source::kernel_reading& kernel) {
  return reaches(kernel, "atom") ? 5 : 3;
}

/// The bytes of a buffer that a parameter points to.
struct parameter_span {
  const void* whole;
  std::uint64_t begin;
  std::uint64_t end;
  std::size_t index;

  auto operator<=>(const parameter_span&) const = default;
};

/// Parameters that overlap share one of these, and so their cells.
struct buffer_span {
  std::uint64_t begin;
  std::uint64_t end;
  std::vector<parameter_span> parameters{};
};

std::vector<buffer_span> spans_of(const kernel_launch& launch) {
  std::vector<parameter_span> own;
  for (const auto& [index, argument] : std::views::enumerate(launch.arguments)) {
    if (const std::span svm = argument.svm_array; svm.data() != nullptr)
      own.emplace_back(svm.data(), 0, svm.size(), index);
    if (argument.kind != parameter_kind::buffer || handle_in<cl_mem>(argument) == nullptr) continue;
    const compute::buffer given(handle_in<cl_mem>(argument));
    cl_mem parent = given.get_info<cl_mem>(CL_MEM_ASSOCIATED_MEMOBJECT);
    const auto begin = given.get_info<std::size_t>(CL_MEM_OFFSET);
    own.emplace_back(parent == nullptr ? given.get() : parent, begin, begin + given.size(), index);
  }
  std::ranges::sort(own);
  std::vector<buffer_span> spans;
  for (const parameter_span& each : own) {
    if (spans.empty() || spans.back().parameters[0].whole != each.whole ||
        spans.back().end <= each.begin) {
      spans.push_back({each.begin, each.end});
    }
    spans.back().end = std::max(spans.back().end, each.end);
    spans.back().parameters.push_back(each);
  }
  return spans;
}

bool leaves_outside_undefined(cl_sampler handle) {
  const compute::image_sampler sampler(handle);
  return sampler.get_info<cl_addressing_mode>(CL_SAMPLER_ADDRESSING_MODE) == CL_ADDRESS_NONE &&
         sampler.get_info<cl_bool>(CL_SAMPLER_NORMALIZED_COORDS) == CL_FALSE;
}

/// How many work-items run in lockstep. For a CPU it is the usual answer of a GPU, which is where
/// such code comes from.
std::uint64_t lockstep_width(const compute::device& info) {
  constexpr cl_device_info wavefront_width_amd = 0x4043;
  cl_uint width = 32;
  if (info.supports_extension("cl_amd_device_attribute_query")) {
    clGetDeviceInfo(info.id(), wavefront_width_amd, sizeof width, &width, nullptr);
  }
  return std::max(width, 1U);
}

}  // namespace

std::string library_for(const source::kernel_reading& kernel) {
  if (kernel.sites.size() > record::site.most()) {
    throw source::unreadable(fmt::format("it has over {} lines to check", record::site.most()));
  }
  std::string text;
  const auto define = [&](std::string_view name, auto value) {
    text += fmt::format("#define CLG_{} {}u\n", name, static_cast<std::uint64_t>(value));
  };
  const auto define_field = [&](const std::string& name, bit_field field) {
    define(name + "_SHIFT", field.shift);
    define(name + "_BITS", field.bits);
  };
  define("SLOTS", header::slots);
  define("SLOT_ITEMS", header::slot_items);
  define("SLOT_WORDS", header::slot_words);
  define("FIRST_SLOT", header::first_slot);
  define("SUB_GROUP_SIZE", header::sub_group_size);
  define("GLOBAL_GRANULE_SHIFT_AT", header::global_granule_shift);
  define("GROUPS_WITH_SLOTS", header::groups_with_slots);
  define("HAS_TOO_MANY_BARRIERS", header::has_too_many_barriers);
  define("LOCAL_SIZE", header::local_size);
  define("GROUP_COUNT", header::group_count);
  define("ARRAYS", header::size);
  define("LOG", start_of_log(kernel));
  define("CELL_WORDS", cell_words(kernel));
  define("ENTRY_WORDS", entry_words);
  define("MOST_COUNTED", 1U << 31);
  define("NO_ARRAY", no_array);
  define_field("SITE", record::site);
  define_field("VALUE", record::value);
  define_field("REPEATED", record::repeated);
  define_field("ATOMIC", record::atomic);
  define_field("SUB_EPOCH", record::sub_epoch);
  define_field("EPOCH", record::epoch);
  define_field("WHO", record::who);
  define("BARRIER", event::barrier);
  define("MISLED", event::misled);
  define("STRAY", event::stray);
  define("OUTSIDE_IMAGE", event::outside_image);
  define("MISALIGNED", event::misaligned);
  define("RACE", event::race);
  define("LOCKSTEP", event::lockstep);
  define("UNSET", event::unset);
  define("KINDS", events);
  define("LAUNCH_ARRAYS", kernel.launch_arrays);
  define("LOCAL_GRANULE_SHIFT", std::countr_zero(local_granule(kernel)));
  define("HAS_UNTRACED_POINTERS", kernel.has_untraced_pointers);
  define("HAS_GLOBAL_VARIABLES", kernel.has_global_variables);
  define("CHECKS_UNSET", !kernel.may_write_local_unseen);
  define("USES_SLOTS", uses_slots(kernel));
  define("USES_SUB_GROUPS", reaches(kernel, "sub_group"));
  define("HAS_SUB_GROUP_BARRIERS", reaches(kernel, "sub_group_barrier"));
  return text.append(sanitizer_cl.text);
}

launch_state::launch_state(device& device, const source::kernel_reading& kernel,
                           const kernel_launch& launch)
    : kernel_(kernel),
      queue_(launch.queue),
      words_(start_of_log(kernel) + kernel.sites.size() * events * entry_words),
      total_words_(words_.size()) {
  words_[header::sub_group_size] = lockstep_width(device.info());
  for (const auto& [index, argument] : std::views::enumerate(launch.arguments)) {
    if (argument.kind == parameter_kind::image1d_buffer) {
      describe_array(index, compute::image_object(handle_in<cl_mem>(argument)).width(), 0, 0);
    }
    if (argument.kind != parameter_kind::sampler) continue;
    describe_array(index, leaves_outside_undefined(handle_in<cl_sampler>(argument)) ? 1 : 0, 0, 0);
  }
  const std::uint64_t room = device.info().max_memory_alloc_size() / 3;
  add_global_cells(launch, std::min(room, most_bytes_for_global_cells) / sizeof words_[0]);
  if (uses_slots(kernel))
    add_slots(launch, std::min(room, most_bytes_for_slots) / sizeof words_[0]);
  buffer_ = compute::buffer(device.context(), total_words_ * sizeof words_[0]);
  const std::uint64_t zero = 0;
  queue_.enqueue_fill_buffer(buffer_, &zero, sizeof zero, 0, buffer_.size());
  queue_.enqueue_write_buffer(buffer_, 0, start_of_log(kernel) * sizeof zero, words_.data());
}

std::uint64_t launch_state::cells_for(std::uint64_t bytes, std::uint64_t granule) const {
  return (bytes + granule - 1) / granule * cell_words(kernel_);
}

void launch_state::describe_array(std::size_t index, std::uint64_t size, std::uint64_t tracked,
                                  std::uint64_t first_cell) {
  std::ranges::copy(std::array{size, tracked, first_cell},
                    &words_.at(header::size + array_words * index));
}

void launch_state::note_if_partial(std::size_t index, std::uint64_t tracked, std::uint64_t size) {
  if (tracked >= size) return;
  limits_.push_back(fmt::format(
      "races in {} were checked on its first {} of {}", kernel_.arrays[index].name,
      format_bytes(static_cast<double>(tracked)), format_bytes(static_cast<double>(size))));
}

// Memory that the kernel only reads cannot race. The rest shares the room, and what small arrays
// leave of their shares goes to the larger ones.
void launch_state::add_global_cells(const kernel_launch& launch, std::uint64_t most_words) {
  std::vector<buffer_span> spans = spans_of(launch);
  const auto is_written = [&](const buffer_span& span) {
    return std::ranges::any_of(span.parameters,
                               [&](auto& each) { return kernel_.arrays[each.index].is_written; });
  };
  std::ranges::sort(spans, {}, [](const buffer_span& span) { return span.end - span.begin; });
  auto sharers = static_cast<std::uint64_t>(std::ranges::count_if(spans, is_written));
  tracks_global_memory_ = sharers > 0;
  std::uint32_t granule = 4;
  for (const buffer_span& span : spans | std::views::filter(is_written)) {
    for (const parameter_span& own : span.parameters) {
      granule = std::min(granule, kernel_.arrays[own.index].granule);
    }
  }
  words_[header::global_granule_shift] = std::countr_zero(granule);
  for (const buffer_span& span : spans) {
    const std::uint64_t share =
        is_written(span) ? most_words / sharers-- / cell_words(kernel_) * granule : 0;
    const std::uint64_t tracked_end = std::min(span.end, span.begin + share);
    for (const parameter_span& own : span.parameters) {
      const std::uint64_t tracked = std::clamp(tracked_end, own.begin, own.end) - own.begin;
      describe_array(own.index, own.end - own.begin, tracked,
                     total_words_ + cells_for(own.begin - span.begin, granule));
      words_[header::size + array_words * own.index + 3] = launch.arguments[own.index].svm_offset;
      if (is_written(span)) note_if_partial(own.index, tracked, own.end - own.begin);
    }
    const std::uint64_t words = cells_for(tracked_end - span.begin, granule);
    total_words_ += words;
    most_words -= words;
  }
}

void launch_state::add_slots(const kernel_launch& launch, std::uint64_t most_words) {
  const std::uint64_t items = launch.local.empty()
                                  ? queue_.get_device().max_work_group_size()
                                  : std::ranges::fold_left(launch.local, 1UZ, std::multiplies());
  std::uint64_t words = 1 + 2 * items;
  for (std::size_t index = 0; index < kernel_.launch_arrays; ++index) {
    const source::array& array = kernel_.arrays[index];
    if (array.space != "local") continue;
    const std::uint64_t size =
        index < kernel_.parameters ? launch.arguments[index].size : array.bytes;
    const std::uint64_t room = most_words / 2 - std::min(words, most_words / 2);
    const std::uint64_t tracked =
        std::min(size, room / cell_words(kernel_) * local_granule(kernel_));
    describe_array(index, size, tracked, words);
    note_if_partial(index, tracked, size);
    words += cells_for(tracked, local_granule(kernel_));
  }
  words_[header::slots] = std::clamp<std::uint64_t>(most_words / words, 2, most_slots);
  words_[header::slot_items] = items;
  words_[header::slot_words] = words;
  words_[header::first_slot] = total_words_;
  total_words_ += words_[header::slots] * words;
}

void launch_state::download() {
  queue_.enqueue_read_buffer(buffer_, 0, words_.size() * sizeof words_[0], words_.data());
  if (reaches(kernel_, "barrier")) log_abandoned_barriers();
}

// Intel's CPU runtime ends a work-group once its last work-item returns. Those that wait at a
// barrier then never get to compare their progress, so that is done here.
void launch_state::log_abandoned_barriers() {
  for (std::size_t site = 0; site < kernel_.sites.size(); ++site) {
    if (entry(site, event::barrier).count > 0) return;
  }
  const std::uint64_t items = std::min(words_[header::slot_items], std::uint64_t{1} << item_bits());
  std::vector<std::uint64_t> slots(words_[header::slots] * (1 + 2 * items));
  const std::size_t word = sizeof slots[0];
  const std::array<std::size_t, 3> start{words_[header::first_slot] * word};
  const std::array<std::size_t, 3> size{(1 + 2 * items) * word, words_[header::slots], 1};
  queue_.enqueue_read_buffer_rect(buffer_, start.data(), std::array<std::size_t, 3>{}.data(),
                                  size.data(), words_[header::slot_words] * word, 0, 0, 0,
                                  slots.data());
  for (const auto slot : slots | std::views::chunk(1 + 2 * items)) {
    const std::uint64_t farthest = std::ranges::max(slot | std::views::drop(1));
    for (std::int64_t item = 0; std::cmp_less(item, items); ++item) {
      const std::uint64_t own = std::max(slot[1 + 2 * item], slot[2 + 2 * item]);
      if (own == 0 || own == farthest) continue;  // With zero, the group has no such work-item.
      const log_entry missed{.count = 1,
                             .array = no_array,
                             .who = slot[0] << 32 | static_cast<std::uint64_t>(item),
                             .other = no_array};
      std::memcpy(&words_.at(start_of_entry(record::site.of(farthest), event::barrier)), &missed,
                  sizeof missed);
      return;
    }
  }
}

std::size_t launch_state::start_of_entry(std::size_t site, event kind) const {
  return start_of_log(kernel_) + (site * events + static_cast<std::uint64_t>(kind)) * entry_words;
}

log_entry launch_state::entry(std::size_t site, event kind) const {
  log_entry found{};
  std::memcpy(static_cast<void*>(&found), &words_.at(start_of_entry(site, kind)), sizeof found);
  return found;
}

unsigned launch_state::item_bits() const {
  const std::uint64_t* size = &words_[header::local_size];
  return static_cast<unsigned>(std::bit_width(size[0] * size[1] * size[2] - 1));
}

std::vector<std::string> launch_state::limits() const {
  std::vector<std::string> all = limits_;
  const std::uint64_t* count = &words_[header::group_count];
  const std::uint64_t groups = count[0] * count[1] * count[2];
  if (uses_slots(kernel_) && words_[header::groups_with_slots] < groups) {
    all.push_back(
        fmt::format("races in local memory, and barriers, were checked on {} of {} work-groups",
                    words_[header::groups_with_slots], groups));
  }
  const std::uint64_t most_groups = (record::who.most() + 1) >> item_bits();
  if (tracks_global_memory_ && groups > most_groups) {
    all.push_back(fmt::format("races in global memory were checked on {} of {} work-groups",
                              most_groups, groups));
  }
  if (words_[header::has_too_many_barriers] != 0) {
    all.push_back(fmt::format("races were checked up to barrier {}", record::epoch.most()));
  }
  if (kernel_.has_global_variables)
    all.emplace_back("races in the program's own variables were not checked");
  for (const std::string& use : kernel_.opaque_uses) {
    all.push_back(fmt::format("what {} does with memory was not checked", use));
  }
  return all;
}

}  // namespace clgauge::sanitizer
