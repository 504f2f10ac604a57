#pragma once

#include <memory>
#include <string>
#include <vector>

#include "clgauge/element_type.hpp"
#include "clgauge/image_layout.hpp"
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
