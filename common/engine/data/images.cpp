#include "engine/data/images.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <boost/compute/image/image_object.hpp>

#include "clgauge/opencl_errors.hpp"
#include "engine/data/unguarded_block.hpp"

namespace clgauge {
namespace {

cl_mem_object_type kind_of_image(const image_layout& layout) {
  return layout.depth == 0 ? CL_MEM_OBJECT_IMAGE2D : CL_MEM_OBJECT_IMAGE3D;
}

/// Pixels travel through the host and never through a buffer: PoCL 3.1 crashes when it copies a
/// sub-buffer to an image.
class image_block : public unguarded_block {
 public:
  image_block(device& device, const image_layout& layout, std::size_t pixel_bytes)
      : unguarded_block(device, layout.pixels() * pixel_bytes),
        region_{layout.width, layout.height, std::max<std::size_t>(layout.depth, 1)} {
    const cl_image_format format{layout.channel_order, layout.channel_type};
    cl_image_desc shape{};
    shape.image_type = kind_of_image(layout);
    shape.image_width = layout.width;
    shape.image_height = layout.height;
    shape.image_depth = layout.depth;
    cl_int status = CL_SUCCESS;
    cl_mem made =
        clCreateImage(device.context(), CL_MEM_READ_WRITE, &format, &shape, nullptr, &status);
    check_opencl(status);
    image = compute::image_object(made, false);
  }

  void write_elements(std::size_t offset, std::span<const std::byte> bytes) override {
    if (bytes.size() == bytes_) return upload(bytes.data());
    with_host_access(guard_bytes + offset, bytes.size(), access::overwrite,
                     [&](std::byte* to) { std::ranges::copy(bytes, to); });
  }

  void read_elements(std::size_t offset, std::span<std::byte> bytes) override {
    if (bytes.size() == bytes_) return download(bytes.data());
    with_host_access(guard_bytes + offset, bytes.size(), access::read,
                     [&](std::byte* from) { std::copy_n(from, bytes.size(), bytes.begin()); });
  }

  bool with_host_access(std::size_t offset, std::size_t size, access kind,
                        const std::function<void(std::byte*)>& use) override {
    const host_bytes pixels = host_bytes::uninitialised(bytes_);
    if (kind == access::read || size < bytes_) download(pixels.data());
    use(pixels.data() + offset - guard_bytes);
    if (kind == access::overwrite) upload(pixels.data());
    return true;
  }

  void copy_from(block& source, std::size_t /*bytes*/) override {
    queue_.enqueue_copy_image(source.image, image, origin_.data(), origin_.data(), region_.data())
        .wait();
  }

 private:
  void upload(const std::byte* from) {
    check_opencl(clEnqueueWriteImage(queue_, image.get(), CL_TRUE, origin_.data(), region_.data(),
                                     0, 0, from, 0, nullptr, nullptr));
  }

  void download(std::byte* to) {
    check_opencl(clEnqueueReadImage(queue_, image.get(), CL_TRUE, origin_.data(), region_.data(), 0,
                                    0, to, 0, nullptr, nullptr));
  }

  std::array<std::size_t, 3> origin_{};
  std::array<std::size_t, 3> region_;
};

template <class Entry>
const Entry& entry_with_code(const std::vector<Entry>& entries, cl_uint code) {
  const auto found = std::ranges::find(entries, code, &Entry::code);
  if (found != entries.end()) return *found;
  throw std::invalid_argument(
      fmt::format("{:#x} is no channel type or order that is supported", code));
}

}  // namespace

const std::vector<channel_type_entry>& channel_types() {
  static const std::vector<channel_type_entry> types{
      {"unorm_int8", CL_UNORM_INT8, "uchar"},
      {"unsigned_int8", CL_UNSIGNED_INT8, "uchar"},
      {"snorm_int8", CL_SNORM_INT8, "char"},
      {"signed_int8", CL_SIGNED_INT8, "char"},
      {"unorm_int16", CL_UNORM_INT16, "ushort"},
      {"unsigned_int16", CL_UNSIGNED_INT16, "ushort"},
      {"snorm_int16", CL_SNORM_INT16, "short"},
      {"signed_int16", CL_SIGNED_INT16, "short"},
      {"unsigned_int32", CL_UNSIGNED_INT32, "uint"},
      {"signed_int32", CL_SIGNED_INT32, "int"},
      {"half_float", CL_HALF_FLOAT, "half"},
      {"float", CL_FLOAT, "float"}};
  return types;
}

const std::vector<channel_order_entry>& channel_orders() {
  // The first of each count of channels is the default.
  static const std::vector<channel_order_entry> orders{{"R", CL_R, 1},
                                                       {"A", CL_A, 1},
                                                       {"INTENSITY", CL_INTENSITY, 1},
                                                       {"LUMINANCE", CL_LUMINANCE, 1},
                                                       {"RG", CL_RG, 2},
                                                       {"RA", CL_RA, 2},
                                                       {"RGBA", CL_RGBA, 4},
                                                       {"BGRA", CL_BGRA, 4},
                                                       {"ARGB", CL_ARGB, 4}};
  return orders;
}

image_layout with_format_for(const element_type& pixel, image_layout layout) {
  const std::size_t lanes = pixel.is_vector() ? pixel.fields[0].count : 1;
  const auto usual_order =
      std::ranges::find(channel_orders(), lanes, &channel_order_entry::channels);
  std::vector<std::string> fitting;
  cl_channel_type usual_type = 0;
  for (const channel_type_entry& entry : channel_types()) {
    if (entry.scalar != pixel.scalar().opencl_name) continue;
    fitting.push_back(entry.name);
    usual_type = entry.code;
  }
  if (pixel.is_struct() || usual_order == channel_orders().end() || fitting.empty()) {
    throw std::invalid_argument(fmt::format(
        "a pixel has 1, 2 or 4 lanes of up to 32 bits, so it cannot be a {}", pixel.opencl_name));
  }
  if (layout.channel_order == 0) layout.channel_order = usual_order->code;
  // A kernel that reads the one kind as the other gets undefined values, so there is no default.
  if (layout.channel_type == 0 && fitting.size() == 1) layout.channel_type = usual_type;
  if (layout.channel_type == 0 ||
      !std::ranges::contains(fitting, entry_with_code(channel_types(), layout.channel_type).name)) {
    throw std::invalid_argument(fmt::format("an image of {} needs the format {}", pixel.opencl_name,
                                            fmt::join(fitting, " or ")));
  }
  const channel_order_entry& order = entry_with_code(channel_orders(), layout.channel_order);
  if (order.channels != lanes) {
    throw std::invalid_argument(fmt::format("{} has {} channels, and a {} has {}", order.name,
                                            order.channels, pixel.opencl_name, lanes));
  }
  return layout;
}

std::string why_image_is_unsupported(device& device, const image_layout& layout) {
  const compute::device& info = device.info();
  if (info.get_info<cl_bool>(CL_DEVICE_IMAGE_SUPPORT) == CL_FALSE)
    return "the device has no images";
  if (layout.pixels() == 0) return "OpenCL has no empty images";
  const auto most = [&](cl_device_info limit) { return info.get_info<std::size_t>(limit); };
  const bool is_flat = layout.depth == 0;
  const std::array limits{
      most(is_flat ? CL_DEVICE_IMAGE2D_MAX_WIDTH : CL_DEVICE_IMAGE3D_MAX_WIDTH),
      most(is_flat ? CL_DEVICE_IMAGE2D_MAX_HEIGHT : CL_DEVICE_IMAGE3D_MAX_HEIGHT),
      most(CL_DEVICE_IMAGE3D_MAX_DEPTH)};
  if (layout.width > limits[0] || layout.height > limits[1] || layout.depth > limits[2]) {
    return fmt::format("the device's largest image is {}",
                       fmt::join(limits.begin(), limits.end() - (is_flat ? 1 : 0), " x "));
  }
  if (layout.depth == 1) return "a 3-D image needs a depth of at least 2";
  const compute::image_format wanted(layout.channel_order, layout.channel_type);
  const auto formats =
      compute::image_object::get_supported_formats(device.context(), kind_of_image(layout));
  if (std::ranges::any_of(formats, [&](const auto& each) { return each == wanted; })) return "";
  return fmt::format("the device has no {}-D images of the format {} {}", is_flat ? 2 : 3,
                     entry_with_code(channel_orders(), layout.channel_order).name,
                     entry_with_code(channel_types(), layout.channel_type).name);
}

std::unique_ptr<block> allocate_image(device& device, const image_layout& layout,
                                      std::size_t pixel_bytes) {
  return std::make_unique<image_block>(device, layout, pixel_bytes);
}

}  // namespace clgauge
