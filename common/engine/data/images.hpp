#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "clgauge/element_type.hpp"
#include "clgauge/image_layout.hpp"
#include "clgauge/kernel.hpp"
#include "clgauge/memory.hpp"

namespace clgauge {

struct channel_type_entry {
  std::string name;  ///< OpenCL's, in lower case and without "CL_".
  cl_channel_type code;
  std::string scalar;  ///< What OpenCL C calls a channel's storage.
};

struct channel_order_entry {
  std::string name;  ///< OpenCL's, without "CL_".
  cl_channel_order code;
  std::size_t channels;
};

struct image_type_entry {
  std::string name;  ///< As OpenCL C declares it.
  cl_mem_object_type code;
  parameter_kind kind;
  std::string description;

  /// What the device allows in each extent. The last of an array counts its images.
  std::vector<cl_device_info> limits;

  std::size_t extents() const { return limits.size(); }
};

const std::vector<image_type_entry>& image_types();

/// Null unless one of `image_types` has `value` in that member.
template <class Value>
const image_type_entry* image_type_with(Value image_type_entry::* member,
                                        const std::type_identity_t<Value>& value) {
  const auto found = std::ranges::find(image_types(), value, member);
  return found == image_types().end() ? nullptr : &*found;
}

/// `layout` must have come from `with_format_for`.
const image_type_entry& type_of_image(const image_layout& layout);

const std::vector<channel_type_entry>& channel_types();
const std::vector<channel_order_entry>& channel_orders();

/// With the defaults for `pixel` filled in. Throws std::invalid_argument if there are none, or if
/// the format's pixels are of another type.
image_layout with_format_for(const element_type& pixel, image_layout layout);

/// Why the device cannot have this image, or "".
std::string why_image_is_unsupported(device& device, const image_layout& layout);

/// An image has no neighbours in memory that we could watch, so its guard zones are on the host.
std::unique_ptr<block> allocate_image(device& device, const image_layout& layout,
                                      std::size_t pixel_bytes);

}  // namespace clgauge
