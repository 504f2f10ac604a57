#include "engine/data/images.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <boost/compute/image/image_object.hpp>
#include <ranges>

#include "clgauge/opencl_errors.hpp"
#include "engine/data/unguarded_block.hpp"

namespace clgauge {
namespace {

std::array<std::size_t, 3> region_of(const image_layout& layout) {
  return {layout.width, layout.height, std::max<std::size_t>(layout.depth, 1)};
}

/// Pixels travel through the host and never through a buffer: PoCL 3.1 crashes when it copies a
/// sub-buffer to an image.
class image_block : public unguarded_block {
 public:
  image_block(device& device, const image_layout& layout, std::size_t pixel_bytes)
      : unguarded_block(device, layout.pixels() * pixel_bytes), region_(region_of(layout)) {
    const cl_image_format format{layout.channel_order, layout.channel_type};
    cl_image_desc shape{};
    const cl_mem_object_type type = shape.image_type = layout.image_type;
    shape.image_width = layout.width;
    if (type_of_image(layout).extents() > 1) {
      (type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? shape.image_array_size : shape.image_height) =
          layout.height;
    }
    (type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? shape.image_array_size : shape.image_depth) =
        layout.depth;
    if (type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
      storage_ = compute::buffer(device.context(), bytes_);
      shape.buffer = storage_.get();
    }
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
    // PoCL 3.1 copies no image over a buffer.
    if (storage_.get() != nullptr) {
      const compute::buffer& other = static_cast<image_block&>(source).storage_;
      return queue_.enqueue_copy_buffer(other, storage_, 0, 0, bytes_).wait();
    }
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
  compute::buffer storage_;  ///< Of an image over a buffer.
};

template <class Entry>
const Entry& entry_with_code(const std::vector<Entry>& entries, cl_uint code) {
  const auto found = std::ranges::find(entries, code, &Entry::code);
  if (found != entries.end()) return *found;
  throw std::invalid_argument(
      fmt::format("{:#x} is no image type, channel type or order that is supported", code));
}

}  // namespace

const std::vector<image_type_entry>& image_types() {
  using enum parameter_kind;
  constexpr cl_device_info width = CL_DEVICE_IMAGE2D_MAX_WIDTH;
  constexpr cl_device_info height = CL_DEVICE_IMAGE2D_MAX_HEIGHT;
  constexpr cl_device_info count = CL_DEVICE_IMAGE_MAX_ARRAY_SIZE;
  static const std::vector<image_type_entry> types{
      {"image1d_t", CL_MEM_OBJECT_IMAGE1D, image1d, "a 1-D image", {width}},
      {"image2d_t", CL_MEM_OBJECT_IMAGE2D, image2d, "a 2-D image", {width, height}},
      {"image3d_t",
       CL_MEM_OBJECT_IMAGE3D,
       image3d,
       "a 3-D image",
       {CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_DEPTH}},
      {"image1d_buffer_t",
       CL_MEM_OBJECT_IMAGE1D_BUFFER,
       image1d_buffer,
       "an image over a buffer",
       {CL_DEVICE_IMAGE_MAX_BUFFER_SIZE}},
      {"image1d_array_t",
       CL_MEM_OBJECT_IMAGE1D_ARRAY,
       image1d_array,
       "an array of 1-D images",
       {width, count}},
      {"image2d_array_t",
       CL_MEM_OBJECT_IMAGE2D_ARRAY,
       image2d_array,
       "an array of 2-D images",
       {width, height, count}}};
  return types;
}

const image_type_entry& type_of_image(const image_layout& layout) {
  return entry_with_code(image_types(), layout.image_type);
}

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
  if (layout.image_type == 0) {
    layout.image_type = layout.depth == 0 ? CL_MEM_OBJECT_IMAGE2D : CL_MEM_OBJECT_IMAGE3D;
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
  const image_type_entry& type = type_of_image(layout);
  std::vector<std::size_t> limits;
  limits.reserve(type.extents());
  for (const cl_device_info limit : type.limits)
    limits.push_back(info.get_info<std::size_t>(limit));
  if (!std::ranges::equal(std::views::take(region_of(layout), std::ssize(limits)), limits,
                          std::less_equal())) {
    return fmt::format("the device's largest image is {}", fmt::join(limits, " x "));
  }
  if (type.kind == parameter_kind::image3d && layout.depth == 1)
    return "a 3-D image needs a depth of at least 2";
  const compute::image_format wanted(layout.channel_order, layout.channel_type);
  const auto formats = compute::image_object::get_supported_formats(device.context(), type.code);
  if (std::ranges::any_of(formats, [&](const auto& each) { return each == wanted; })) return "";
  return fmt::format("the device cannot have {} of the format {} {}", type.description,
                     entry_with_code(channel_orders(), layout.channel_order).name,
                     entry_with_code(channel_types(), layout.channel_type).name);
}

std::unique_ptr<block> allocate_image(device& device, const image_layout& layout,
                                      std::size_t pixel_bytes) {
  return std::make_unique<image_block>(device, layout, pixel_bytes);
}

}  // namespace clgauge
