#include "record/capture/elements.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>

#include "engine/data/images.hpp"
#include "record/capture/no_case.hpp"
#include "support/statistics.hpp"

namespace clgauge::record {
namespace {

/// The contents of a memory before and after the launch.
class contents {
 public:
  contents(const saved_memory& memory, const std::filesystem::path& folder)
      : after_(read(folder / memory.after, memory.bytes)),
        before_(memory.is_changed() ? read(folder / memory.before, memory.bytes)
                                    : std::vector<std::byte>()) {}

  /// An even sample of the values of `size` bytes that lie `stride` apart, from `offset` on. Zeros
  /// tell nothing and are left out. So is what the launch has not changed, if it changed anything:
  /// the rest of an output may be uninitialised.
  std::vector<const std::byte*> sample(std::size_t size, std::size_t stride,
                                       std::size_t offset = 0) const {
    constexpr std::size_t most = 1 << 14;
    constexpr std::array<std::byte, 8> zero{};
    std::vector<const std::byte*> found;
    std::size_t seen = 0;
    std::size_t step = 1;
    for (std::size_t at = offset; at + size <= after_.size(); at += stride) {
      const std::byte* value = &after_[at];
      if (!before_.empty() && std::memcmp(value, &before_[at], size) == 0) continue;
      if (std::memcmp(value, zero.data(), size) == 0 || seen++ % step != 0) continue;
      found.push_back(value);
      if (found.size() < most) continue;
      for (std::size_t kept = 0; kept < most / 2; ++kept) found[kept] = found[2 * kept];
      found.resize(most / 2);
      step *= 2;
    }
    return found;
  }

 private:
  static std::vector<std::byte> read(const std::filesystem::path& path, std::size_t size) {
    std::vector<std::byte> bytes(size);
    std::ifstream(path, std::ios::binary)
        .read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
    return bytes;
  }

  std::vector<std::byte> after_;
  std::vector<std::byte> before_;
};

double magnitude(const element_type& scalar, const std::byte* value) {
  return std::abs(scalar.widen(value).real());
}

/// A guess at a type allows for a few odd values.
constexpr double nearly_all = 0.98;

double share_of(const std::vector<const std::byte*>& values, auto test) {
  return static_cast<double>(std::ranges::count_if(values, test)) /
         static_cast<double>(std::max<std::size_t>(values.size(), 1));
}

/// Floats of everyday size have a sign and an exponent from a narrow range in their last byte, and
/// anything in the first. Pixels of middling brightness have that range in all of their bytes.
bool look_like_floats(const element_type& floating, const std::vector<const std::byte*>& values) {
  const auto is_everyday = [&](const std::byte* value) {
    return magnitude(floating, value) > 0x1p-40 && magnitude(floating, value) < 0x1p40;
  };
  const auto resembles_last_byte = [&](const std::byte* value) {
    const auto distance = [&](std::size_t index) {
      return std::abs(std::to_integer<int>(value[index]) -
                      std::to_integer<int>(value[floating.size - 1]));
    };
    return std::min(distance(0), distance(1)) < 24;
  };
  return share_of(values, is_everyday) >= nearly_all &&
         (values.size() < 16 || share_of(values, resembles_last_byte) < 0.7);
}

/// Counts and indices leave their highest bits unused. So do very dark or bright pixels, but those
/// are as small in their first byte as in the others.
bool look_like_integers(const element_type& integer, const std::vector<const std::byte*>& values) {
  const auto is_small = [&](const std::byte* value) {
    return magnitude(integer, value) < std::ldexp(1, 6 * static_cast<int>(integer.size));
  };
  const auto summed_byte = [&](std::size_t index) {
    double sum = 0;
    for (const std::byte* value : values) sum += magnitude(type_of<int8_t>(), value + index);
    return sum;
  };
  return share_of(values, is_small) >= nearly_all &&
         summed_byte(0) > 2 * summed_byte(integer.size / 2);
}

/// Another compiler may fuse or reorder operations, and OpenCL lets built-in functions be off by up
/// to 16 units in the last place. The bound leaves room for some hundreds of such errors. Its
/// absolute part is for results near zero, whose error is that of the larger values behind them.
void bound_floats(const element_type& scalar, const std::vector<const std::byte*>& values,
                  element_description& described) {
  const double relative = scalar.size == 8 ? 1e-12 : scalar.size == 4 ? 1e-4 : 1e-2;
  std::vector<double> magnitudes;
  for (const std::byte* value : values) {
    if (std::isfinite(magnitude(scalar, value))) magnitudes.push_back(magnitude(scalar, value));
  }
  const double typical = magnitudes.empty() ? 0 : median(magnitudes);
  // Small integers that were stored through a pointer to floats. A bound would let them differ.
  const double least_normal = scalar.size == 8 ? 0x1p-1022 : 0x1p-126;
  if (typical > 0 && typical < least_normal) return;
  described.is_floating = true;
  described.bound_elsewhere = {relative * typical, relative};
  described.explanation += fmt::format(
      "Other devices round differently, so there a value may be off by {:g} of itself plus {:g} of "
      "the typical result, {:.3g}.",
      relative, relative, typical);
}

/// Not for flags and small counts, of which one step is most of the meaning.
void bound_pixels(const element_type& scalar, const std::vector<const std::byte*>& values,
                  element_description& described) {
  constexpr double least_brightest = 16;
  const auto is_bright = [&](auto* value) { return magnitude(scalar, value) >= least_brightest; };
  if (std::ranges::none_of(values, is_bright)) return;
  described.bound_elsewhere = {1, 0};
  described.explanation += "Other devices may round a float to the neighbouring integer.";
}

const element_type& image_pixel(const saved_memory& memory, element_description& described) {
  const auto type =
      std::ranges::find(channel_types(), memory.channel_type, &channel_type_entry::code);
  const auto order =
      std::ranges::find(channel_orders(), memory.channel_order, &channel_order_entry::code);
  if (type == channel_types().end() || order == channel_orders().end()) {
    throw no_case(
        fmt::format("cases have no image format with the channel order {:#x} and type {:#x}",
                    memory.channel_order, memory.channel_type));
  }
  described.image_keys =
      fmt::format("image = [{}]\nimage_type = \"{}\"\nformat = \"{}\"\nchannels = \"{}\"\n",
                  fmt::join(memory.image_extents, ", "),
                  type_of_image({.image_type = memory.image_type}).name, type->name, order->name);
  const element_type& scalar = *opencl_type_named(type->scalar);
  return order->channels == 1 ? scalar : vector_of(scalar, order->channels);
}

/// The type of the scalar at that offset of a struct; null unless Clang has told it.
const element_type* scalar_at(const source::array& reading, std::size_t offset) {
  for (const source::field& field : reading.fields) {
    const element_type* type = opencl_type_named(field.type);
    if (type != nullptr && offset - field.offset < field.count * type->size) return &type->scalar();
  }
  return nullptr;
}

/// Each word of a struct is taken as a float or an integer.
void describe_struct(const declared_parameter& declared, const contents& data, bool is_output,
                     element_description& described) {
  const element_type& real = type_of<float>();
  described.size = declared.type_size;
  if (declared.type_size % real.size != 0) {
    described.struct_fields = {fmt::format("uchar[{}]", declared.type_size)};
    return;
  }
  described.lane_size = real.size;
  std::vector<const std::byte*> floats;
  for (std::size_t offset = 0; offset < declared.type_size; offset += real.size) {
    const auto values = data.sample(real.size, declared.type_size, offset);
    const element_type* known = scalar_at(declared.reading, offset);
    if (known == nullptr) described.explanation = "The fields are inferred from the data. ";
    const bool is_float = known == nullptr ? look_like_floats(real, values) : known == &real;
    described.struct_fields.emplace_back(is_float ? "float" : "uint");
    if (is_float) floats.insert(floats.end(), values.begin(), values.end());
  }
  if (is_output && !floats.empty()) bound_floats(real, floats, described);
}

/// Libraries such as OpenCV declare every buffer as bytes, and cast within the kernel. Returns
/// null if the data look like nothing but bytes.
const element_type* type_within_bytes(const saved_memory& memory, const contents& data,
                                      bool uses_floats) {
  for (const char* name : {"float", "double", "int", "short"}) {
    const element_type& type = *opencl_type_named(name);
    if (memory.bytes % type.size != 0 || (type.is_floating && !uses_floats)) continue;
    const auto values = data.sample(type.size, type.size);
    if (type.is_floating ? look_like_floats(type, values) : look_like_integers(type, values)) {
      return &type;
    }
  }
  return nullptr;
}

}  // namespace

element_description describe_elements(const saved_memory& memory,
                                      const declared_parameter& declared,
                                      const std::filesystem::path& data_folder, bool uses_floats,
                                      bool is_output) {
  constexpr std::size_t largest_struct = 256;
  const contents data(memory, data_folder);
  const bool is_image = memory.is_image();
  element_description described;
  const element_type* type =
      is_image ? &image_pixel(memory, described) : opencl_type_named(declared.resolved_name);
  if (type == nullptr && declared.type_size > 0 && declared.type_size <= largest_struct &&
      memory.bytes % declared.type_size == 0) {
    describe_struct(declared, data, is_output, described);
    return described;
  }
  if (type != nullptr && memory.bytes % type->size != 0) type = &type->scalar();
  if (type == nullptr || memory.bytes % type->size != 0) type = &type_of<uint8_t>();
  if (!is_image && type->size == 1) {
    const element_type* inferred = type_within_bytes(memory, data, uses_floats);
    described.is_untyped = inferred == nullptr || !inferred->is_floating;
    if (inferred != nullptr) {
      type = inferred;
      described.explanation = "The type is inferred from the data. ";
    }
  }
  // Sums in fixed point are declared so. As signed numbers, those around zero lie close together.
  if (type == &type_of<uint64_t>() && uses_floats) type = &type_of<int64_t>();
  described.type = type->opencl_name;
  const element_type& scalar = type->scalar();
  described.size = type->size;
  described.lane_size = scalar.size;
  if (!is_output) return described;
  if (scalar.is_floating) {
    bound_floats(scalar, data.sample(scalar.size, scalar.size), described);
  } else if (scalar.size <= 2 && uses_floats) {
    bound_pixels(scalar, data.sample(scalar.size, scalar.size), described);
  }
  return described;
}

}  // namespace clgauge::record
