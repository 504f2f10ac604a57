#include "cases/case_array.hpp"

#include <fmt/format.h>

#include <atomic>

#include "cases/other_data.hpp"
#include "engine/data/lanes.hpp"
#include "model/result.hpp"
#include "support/quantities.hpp"
#include "support/text.hpp"

namespace clgauge::cases {
namespace {

std::vector<std::size_t> evaluate_extents(const data_description& data,
                                          const parameter_values& parameters) {
  std::vector<std::size_t> extents;
  double elements = 1;
  for (const formula& extent : data.extents) {
    extents.insert(extents.begin(), extent.count(parameters));
    elements *= static_cast<double>(extents.front());
    if (elements > static_cast<double>(max_count))
      extent.refuse(data.name + " has more than 2^40 elements");
  }
  return extents;
}

std::optional<image_layout> layout_of(const data_description& data,
                                      const std::vector<std::size_t>& extents) {
  std::optional<image_layout> image = data.image;
  if (!image) return image;
  image->width = extents.back();
  image->height = extents.size() == 1 ? 1 : extents[extents.size() - 2];
  image->depth = extents.size() == 3 ? extents[0] : 0;
  // A depth of 0 would mean a 2-D image, and not an empty one.
  if (extents[0] == 0) image->height = 0;
  return image;
}

tolerance evaluate_tolerance(const std::optional<tolerance_description>& bounds,
                             const parameter_values& parameters) {
  const auto checked = [&](const formula& bound) {
    const double value = as_real(bound.value(parameters));
    if (!(value >= 0 && std::isfinite(value)))
      bound.refuse("a tolerance must be finite, and not negative");
    return value;
  };
  return bounds ? tolerance{checked(bounds->absolute), checked(bounds->relative)} : tolerance();
}

std::vector<std::byte> evaluate_range(const literal& range, const field& run,
                                      const parameter_values& parameters) {
  const std::vector<formula>& ends = range.of_field(run.name);
  if (ends.size() != 2) throw usage_error(range.origin + ": a range is [low, high]");
  const double width = as_real(ends[1].value(parameters)) - as_real(ends[0].value(parameters));
  if (!(width >= 0 && std::isfinite(width)))
    ends[0].refuse("a range is [low, high], with finite ends and the lower first");
  std::vector<std::byte> stored(2 * run.scalar->size);
  store(ends[0], parameters, *run.scalar, stored.data());
  store(ends[1], parameters, *run.scalar, &stored[run.scalar->size]);
  return stored;
}

/// Evenly from `low` to `high`, both included.
template <class T>
void fill_from_range(std::span<T> values, const data_source& source, T low, T high) {
  tabulate(values, [=](uint64_t index) {
    const uint64_t bits = source.bits(index);
    if constexpr (std::is_integral_v<T>) {
      const uint64_t choices = static_cast<uint64_t>(high) - static_cast<uint64_t>(low) + 1;
      return static_cast<T>(static_cast<uint64_t>(low) + (choices == 0 ? bits : bits % choices));
    } else {
      const double share = static_cast<double>(bits >> 11) * 0x1p-53;
      return static_cast<T>(std::min<double>(+low + share * (double{+high} - +low), +high));
    }
  });
}

/// Whether one of `count` lanes in a row has all bits set. It looks at them all, and so vectorises.
template <class Bits>
bool has_full_lane(const std::byte* lanes, std::size_t count) {
  Bits is_found = 0;
  for (std::size_t index = 0; index < count; ++index) {
    Bits lane = 0;
    std::memcpy(&lane, lanes + index * sizeof lane, sizeof lane);
    is_found |= lane == std::numeric_limits<Bits>::max() ? 1 : 0;
  }
  return is_found != 0;
}

bool has_full_lane_of(const element_type& scalar, const std::byte* lanes, std::size_t count) {
  return (scalar.size == 1   ? has_full_lane<uint8_t>
          : scalar.size == 2 ? has_full_lane<uint16_t>
          : scalar.size == 4 ? has_full_lane<uint32_t>
                             : has_full_lane<uint64_t>)(lanes, count);
}

}  // namespace

array_argument::role case_array::role_of(const data_description& data) {
  if (data.role == data_role::scratch)
    return data.has_given_data() ? role::restored_scratch : role::scratch;
  return data.role == data_role::input    ? role::input
         : data.role == data_role::output ? role::output
                                          : role::inout;
}

case_array::case_array(const data_description& data, const parameter_values& parameters)
    : case_array(data, parameters, evaluate_extents(data, parameters)) {}

case_array::case_array(const data_description& data, const parameter_values& parameters,
                       std::vector<std::size_t> extents)
    : array_argument(*data.type, role_of(data), extents[0], false, layout_of(data, extents)),
      data_(data),
      extents_(std::move(extents)),
      tolerance_here_(evaluate_tolerance(data.tolerance, parameters)),
      tolerance_elsewhere_(evaluate_tolerance(
          data.tolerance_elsewhere ? data.tolerance_elsewhere : data.tolerance, parameters)) {
  name_ = label_ = data.name;
  is_in_svm_ = data.is_in_svm;
  if (data.file) expect_size_of(*data.file);
  if (data.expected) expect_size_of(*data.expected);
  if (data.fill) fill_ = data.fill->as(type_, parameters);
  if (!data.range) return;
  for (const field& run : fields_of(type_)) {
    // A struct's other fields keep the usual random values.
    if (!data.range->has_field(run.name)) continue;
    ranges_[run.name] = evaluate_range(*data.range, run, parameters);
  }
}

void case_array::expect_size_of(const array_file& file) const {
  if (file.size() == size()) return;
  throw usage_error(fmt::format("{}: {} has {} elements of {}, and {} has {}", data_.origin,
                                data_.name, size(), type_.opencl_name,
                                shell_quote(file.path().string()), file.size()));
}

void case_array::set_tolerance(bool may_round_differently) {
  tolerance = may_round_differently ? tolerance_elsewhere_ : tolerance_here_;
}

// Results state both tolerances, whichever applies here. The gate compares them between its sides,
// which may well be a recording's own driver and another.
void case_array::describe(model::array_info& info) const {
  array_argument::describe(info);
  info.absolute = tolerance_here_.absolute;
  info.relative = tolerance_here_.relative;
  info.absolute_elsewhere = tolerance_elsewhere_.absolute;
  info.relative_elsewhere = tolerance_elsewhere_.relative;
  if (data_.fill) info.values = "only " + type_.format(fill_.data());
  if (!data_.is_random()) return;
  for (const field& run : fields_of(type_)) {
    const element_type& lane = *run.scalar;
    const auto range = ranges_.find(run.name);
    if (!info.values.empty()) info.values += ", ";
    if (range == ranges_.end()) {
      info.values += lane.is_floating ? "-1 to 1" : "any value";
    } else {
      info.values += fmt::format("{} to {}", lane.format(range->second.data()),
                                 lane.format(&range->second[lane.size]));
    }
  }
}

bool case_array::may_have_unwritten_lanes() const {
  if (data_.role != data_role::output) return false;
  const std::vector<field> fields = fields_of(type_);
  const bool is_one_run = fields[0].count * fields[0].scalar->size == type_.size;
  std::atomic<bool> is_found = false;
  for_each_piece(size(), [&](std::size_t first, std::size_t last) {
    // Without padding, all elements of the piece are one run of lanes.
    const std::size_t step = is_one_run ? last - first : 1;
    for (std::size_t index = first; index < last && !is_found; index += step) {
      for (const field& run : fields) {
        if (has_full_lane_of(*run.scalar, &all_expected()[index * type_.size + run.offset],
                             step * run.count))
          is_found = true;
      }
    }
  });
  return is_found;
}

void case_array::adopt(std::byte* initial, std::byte* /*expected*/, const data_source& source) {
  if (all_initial().empty()) return;
  const std::span elements(initial, all_initial().size());
  make_default_data(elements, {model::default_input, source.seed});
  apply_pattern(data_, source, elements);
  if (nudged_by > 0) nudge(type_, source, nudged_by, elements);
}

void case_array::make_default_data(std::span<std::byte> elements, const data_source& source) const {
  std::byte* const initial = elements.data();
  if (data_.file) return data_.file->read(initial);
  if (data_.fill) {
    // The memory starts as zeros.
    if (std::ranges::count(fill_, std::byte{0}) == std::ssize(fill_)) return;
    return for_each_piece(size(), [&](std::size_t first, std::size_t last) {
      for (std::size_t index = first; index < last; ++index)
        std::ranges::copy(fill_, initial + index * fill_.size());
    });
  }
  if (ranges_.empty()) return source.fill(type_, elements);
  fill_lanes(type_, elements, source,
             [&]<class T>(std::span<T> values, const data_source& own, const std::string& field) {
               const auto range = ranges_.find(field);
               if (range == ranges_.end())
                 return own.fill(type_of<T>(), std::as_writable_bytes(values));
               std::array<T, 2> ends{};
               std::memcpy(ends.data(), range->second.data(), sizeof ends);
               fill_from_range(values, own, ends[0], ends[1]);
             });
}

}  // namespace clgauge::cases
