#include "engine/sanitizer/findings_in_log.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <regex>
#include <set>

#include "engine/kernels/source_units.hpp"
#include "support/text.hpp"

namespace clgauge::sanitizer {
namespace {

/// "5" for one dimension, and "(5, 0)" for two.
template <class Numbers>
std::string as_tuple(const Numbers& numbers, std::size_t dimensions) {
  const auto joined = fmt::format("{}", fmt::join(std::span(numbers).first(dimensions), ", "));
  return dimensions == 1 ? joined : "(" + joined + ")";
}

/// Such as `tile[3][4]`.
std::string element_name(const source::array& array, std::int64_t bytes) {
  const auto size = static_cast<std::int64_t>(array.element_bytes);
  std::int64_t index = bytes / size - (bytes % size < 0 ? 1 : 0);
  if (array.bytes > 0 && array.extents.empty() && index == 0) return array.name;
  std::string inner;
  for (std::size_t axis = array.extents.size(); axis-- > 1;) {
    const auto extent = static_cast<std::int64_t>(std::max<std::uint64_t>(array.extents[axis], 1));
    inner.insert(0, fmt::format("[{}]", index % extent));
    index /= extent;
  }
  return fmt::format("{}[{}]{}", array.name, index, inner);
}

std::int32_t low_half(std::uint64_t word) { return static_cast<std::int32_t>(word); }
std::int32_t high_half(std::uint64_t word) { return static_cast<std::int32_t>(word >> 32); }

class log_reader {
 public:
  log_reader(const launch_state& state, const source::kernel_reading& kernel,
             const kernel_launch& launch, std::span<const allowance> allowances)
      : state_(state), kernel_(kernel), launch_(launch), allowances_(allowances) {}

  model::sanitizer_report read() && {
    for (int kind = 0; kind < static_cast<int>(event::count); ++kind) {
      for (std::size_t site = 0; site < kernel_.sites.size(); ++site) {
        const log_entry entry = state_.entry(site, static_cast<event>(kind));
        if (entry.count == 0) continue;
        if (static_cast<event>(kind) != event::misled) {
          add(static_cast<event>(kind), kernel_.sites[site], entry);
        } else if (report_.findings.empty()) {  // Else a missed barrier is the likely cause.
          return {.not_sanitized = {fmt::format(
                      "kernel {}, since the driver sends work-items the wrong way at {}:{}",
                      kernel_.name, name_of(kernel_.sites[site]), kernel_.sites[site].line)}};
        }
      }
    }
    note_what_lockstep_may_explain();
    return std::move(report_);
  }

 private:
  /// One side of a finding.
  struct party {
    const source::site* site;
    std::uint64_t group;
    std::uint64_t item;
  };

  void add(event kind, const source::site& site, const log_entry& entry) {
    party own{&site, entry.who >> 32, entry.who & 0xFFFF'FFFF};
    party other = own;
    const source::array& array =
        entry.array < kernel_.arrays.size() ? kernel_.arrays[entry.array] : unknown_;
    model::finding found;
    switch (kind) {
      case event::barrier:
        found = {.kind = "barrier", .message = barrier_words(own, entry)};
        break;
      case event::stray:
        found = {.kind = "stray", .message = stray_words(own, array, entry)};
        break;
      case event::outside_image:
        found = {.kind = "stray", .message = pixel_words(own, array, entry)};
        break;
      case event::misaligned:
        found = {.kind = "misaligned",
                 .message = fmt::format(
                     "misaligned access: {} {} {} at byte {}, and needs a multiple of {}",
                     by_global_id(own), site.verb, array.name, entry.place, entry.other)};
        break;
      case event::unset:
        // Where the write merely comes late, the race says more.
        if (has_raced(site, array)) return;
        found = {.kind = "unset",
                 .message = fmt::format("unset {} memory: {} reads {}, which nothing has written",
                                        array.space, in_terms_of(array, own),
                                        element_at(array, entry.place))};
        break;
      default:
        other = party_in(entry.other, array, own);
        // Either may have come second. The same race should not get two lines.
        if (std::pair(other.site->verb, other.site->line) < std::pair(site.verb, site.line)) {
          std::swap(own, other);
        }
        if (kind == event::lockstep && races_across_sub_groups_.contains(key_of(*own.site, array)))
          return;
        (kind == event::race ? races_across_sub_groups_ : races_in_lockstep_)
            .insert(key_of(*own.site, array));
        found = {.kind = kind == event::race ? "race" : "lockstep",
                 .message = race_words(own, other, array, entry.place, kind)};
    }
    found.kernel = kernel_.name;
    found.file = name_of(*own.site);
    found.line = own.site->line;
    found.array = &array == &unknown_ ? "" : array.name;
    found.source_line = shortened(line_of(*own.site, 0));
    found.count = entry.count;
    found.allowed_because = reason_to_allow(found, {own.site, other.site, kernel_.sites.data()});
    report_.add({.findings = {found}});
  }

  /// The log counts from the array's start. The kernel counts from its pointer, which in shared
  /// virtual memory may lie further on.
  std::string element_at(const source::array& array, std::uint64_t offset) const {
    for (const auto& [parameter, argument] : std::views::zip(kernel_.arrays, launch_.arguments)) {
      if (&parameter == &array) offset -= argument.svm_offset;
    }
    return element_name(array, static_cast<std::int64_t>(offset));
  }

  /// The added checks let the work-items of a sub-group drift apart, even on a GPU. A kernel that
  /// needs them in step then computes nonsense. In a work-group of one sub-group, any race looks
  /// like that need.
  void note_what_lockstep_may_explain() {
    if (races_in_lockstep_.empty() ||
        std::uint64_t{1} << state_.item_bits() <= state_.word(header::sub_group_size))
      return;
    for (model::finding& each : report_.findings) {
      if (each.kind == "lockstep" || each.kind == "barrier") continue;
      each.message += "; this may only follow from the kernel's reliance on lockstep";
    }
  }

  using line_and_array = std::tuple<std::string, std::uint32_t, const source::array*>;

  static line_and_array key_of(const source::site& site, const source::array& array) {
    return {site.file, site.line, &array};
  }

  bool has_raced(const source::site& site, const source::array& array) const {
    return races_across_sub_groups_.contains(key_of(site, array)) ||
           races_in_lockstep_.contains(key_of(site, array));
  }

  party party_in(std::uint64_t other_record, const source::array& array, const party& own) const {
    const std::uint64_t who = record::who.of(other_record);
    const std::uint64_t site = std::min(record::site.of(other_record), kernel_.sites.size() - 1);
    return {&kernel_.sites[site], array.space == "local" ? own.group : who >> state_.item_bits(),
            who & ((1ULL << state_.item_bits()) - 1)};
  }

  std::array<std::uint64_t, 3> id_of(std::uint64_t linear, std::size_t first_word) const {
    const std::uint64_t width = std::max<std::uint64_t>(state_.word(first_word), 1);
    const std::uint64_t height = std::max<std::uint64_t>(state_.word(first_word + 1), 1);
    return {linear % width, linear / width % height, linear / width / height};
  }

  std::string by_global_id(const party& who) const {
    std::array<std::uint64_t, 3> id = id_of(who.item, header::local_size);
    for (std::size_t axis = 0; axis < id.size(); ++axis) {
      id[axis] +=
          id_of(who.group, header::group_count)[axis] * state_.word(header::local_size + axis) +
          (launch_.offset.empty() ? 0 : launch_.offset[axis]);
    }
    return "work-item " + as_tuple(id, launch_.global.size());
  }

  std::string by_local_id(const party& who, bool names_group = true) const {
    const std::size_t dimensions = launch_.global.size();
    return "work-item " + as_tuple(id_of(who.item, header::local_size), dimensions) +
           (names_group
                ? " of work-group " + as_tuple(id_of(who.group, header::group_count), dimensions)
                : "");
  }

  std::string in_terms_of(const source::array& array, const party& who) const {
    return array.space == "local" ? by_local_id(who) : by_global_id(who);
  }

  std::string name_of(const source::site& site) const {
    return with_source_lines(site.file, launch_.program.units[0]);
  }

  std::string place_of(const source::site& site) const {
    return fmt::format("{}:{}", name_of(site), site.line);
  }

  std::string line_of(const source::site& site, std::uint32_t lines_before) const {
    return source_line(launch_.program.units[0], site.file, site.line - lines_before);
  }

  static std::string shortened(const std::string& line) {
    constexpr std::size_t max_length = 200;
    const std::string_view bare = trim(line);
    return std::string(bare.substr(0, max_length)) + (bare.size() > max_length ? " ..." : "");
  }

  std::string barrier_words(const party& own, const log_entry& entry) const {
    if (entry.other >= kernel_.sites.size()) {
      return fmt::format("barrier that not all work-items reach: {} is not at it",
                         by_local_id(own));
    }
    return fmt::format(
        "barrier that not all work-items reach: {} takes another way than others at {}",
        by_local_id(own), place_of(kernel_.sites[entry.other]));
  }

  std::string stray_words(const party& own, const source::array& array,
                          const log_entry& entry) const {
    const std::string actor = fmt::format("{} {}", in_terms_of(array, own), own.site->verb);
    if (&array == &unknown_) return fmt::format("stray access: {} memory of no array", actor);
    const std::uint64_t count = entry.extent / array.element_bytes;
    const std::string size = array.extents.size() > 1
                                 ? fmt::format("{}", fmt::join(array.extents, " x "))
                                 : std::to_string(count);
    // An access that starts inside is named by its first byte outside.
    const std::uint64_t first = entry.place < entry.extent ? entry.extent : entry.place;
    return fmt::format("stray access in {} memory: {} {}, and {} has {} element{}", array.space,
                       actor, element_at(array, first), array.name, size, count == 1 ? "" : "s");
  }

  std::string pixel_words(const party& own, const source::array& image,
                          const log_entry& entry) const {
    const std::array place{low_half(entry.place), high_half(entry.place), low_half(entry.other)};
    const std::array size{low_half(entry.extent), high_half(entry.extent),
                          high_half(entry.other) >> 2};
    const auto dimensions = static_cast<std::size_t>(high_half(entry.other) & 3);
    return fmt::format("stray access in an image: {} {} pixel {} of {}, which has {} pixels",
                       by_global_id(own), own.site->verb, as_tuple(place, dimensions), image.name,
                       fmt::join(std::span(size).first(dimensions), " x "));
  }

  std::string race_words(const party& own, const party& other, const source::array& array,
                         std::uint64_t offset, event kind) const {
    const bool is_local = array.space == "local";
    const char* cause =
        kind == event::lockstep
            ? "with no barrier between; that holds only where a sub-group runs in lockstep"
        : own.group != other.group ? "in another work-group"
        : is_local                 ? "with no barrier between"
                                   : "with no barrier between that has CLK_GLOBAL_MEM_FENCE";
    return fmt::format("{} in {} memory: {} {} {}, which {} {} at {}, {}",
                       kind == event::lockstep ? "reliance on lockstep" : "race", array.space,
                       in_terms_of(array, own), own.site->verb, element_at(array, offset),
                       is_local ? by_local_id(other, false) : by_global_id(other), other.site->verb,
                       place_of(*other.site), cause);
  }

  /// What follows from "clgauge:" on, in the site's line and in the comments right above it.
  std::vector<std::string> comments_for_us(const source::site& site) const {
    constexpr std::size_t max_length = 1000;
    std::vector<std::string> comments;
    for (std::uint32_t above = 0; above < site.line; ++above) {
      const std::string line = line_of(site, above);
      const bool is_comment = trim(line).starts_with("//") || trim(line).starts_with("/*");
      if (above > 0 && !is_comment) break;
      if (line.contains("clgauge:"))
        comments.push_back(line.substr(line.find("clgauge:"), max_length));
    }
    return comments;
  }

  /// If a comment tries to allow the finding and fails to, its message says so.
  std::string reason_to_allow(model::finding& found,
                              std::initializer_list<const source::site*> sites) const {
    // Lockstep is one way to race.
    const auto covers = [&](const std::string& kind) {
      return kind == found.kind || (kind == "race" && found.kind == "lockstep");
    };
    for (const allowance& each : allowances_) {
      if (covers(each.finding) && (each.array.empty() || each.array == found.array))
        return each.reason;
    }
    static const std::regex form(
        R"(^clgauge: *allow +(\w+)(?: +in +([^:]+))? *: *([^ *].*?)\s*(\*/.*)?\r?$)");
    bool has_comment = false;
    for (const source::site* site : sites) {
      for (const std::string& comment : comments_for_us(*site)) {
        std::smatch parts;
        if (std::regex_match(comment, parts, form) && covers(parts[1])) {
          if (!parts[2].matched || std::ranges::contains(split(parts.str(2), ','), found.array))
            return parts[3];
          continue;
        }
        has_comment = true;
      }
    }
    if (has_comment) {
      found.message += fmt::format(
          "; to allow it, the comment must read `clgauge: allow {}: REASON`", found.kind);
    }
    return "";
  }

  const launch_state& state_;
  const source::kernel_reading& kernel_;
  const kernel_launch& launch_;
  std::span<const allowance> allowances_;
  const source::array unknown_{"memory", "global"};
  std::set<line_and_array> races_across_sub_groups_;
  std::set<line_and_array> races_in_lockstep_;
  model::sanitizer_report report_;
};

}  // namespace

model::sanitizer_report findings_in_log(const launch_state& state,
                                        const source::kernel_reading& kernel,
                                        const kernel_launch& launch,
                                        std::span<const allowance> allowances) {
  return log_reader(state, kernel, launch, allowances).read();
}

}  // namespace clgauge::sanitizer
