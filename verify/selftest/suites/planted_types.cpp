// Operations on each kind of data, with implementations that are right and that are not.

#include <clgauge/clgauge.hpp>

#include "planted_types.cl.hpp"

namespace planted_types {

using clgauge::vec;

struct body {
  uint8_t kind;
  vec<float, 3> place;
  clgauge::half levels[3];
};
CLGAUGE_STRUCT(body, kind, place, levels);

template <class T>
struct typed_copy {
  clgauge::input<T> x;
  clgauge::output<T> y;

  void reference() { std::ranges::copy(x.host, y.expected.begin()); }

  clgauge::kernel spoiling(const clgauge::row& row, cl_long byte) const {
    return clgauge::kernel(row, planted_types_cl, "copy_bytes", "-DT=int")
        .arguments(x, y, cl_ulong{row.n * sizeof(T)}, byte)
        .over({row.n * sizeof(T)}, {8});
  }
};
CLGAUGE_OPERATION(typed_copy, uint8_t, clgauge::half, vec<float, 3>, body);

CLGAUGE_IMPLEMENTATION(typed_copy, right) { return op.spoiling(row, -1); }
CLGAUGE_IMPLEMENTATION(typed_copy, wrong) { return op.spoiling(row, 7 * sizeof(T)); }

template <class T>
struct brighten : clgauge::operation {
  const clgauge::image_layout layout{.width = n, .height = 2, .channel_type = CL_UNORM_INT8};
  clgauge::input<T> from{{.image = layout}};
  clgauge::output<T> to{{.image = layout}};

  static T doubled(T pixel) {
    for (uint8_t& level : pixel) level = static_cast<uint8_t>(std::min(2 * level, 255));
    return pixel;
  }

  void reference() { std::ranges::transform(from.host, to.expected.begin(), doubled); }

  clgauge::kernel with(const auto& target, auto gain, auto bias) const {
    // PoCL 7.1 has no image functions in OpenCL C 1.2.
    const std::string options = row.device->info().check_version(3, 0)
                                    ? "-DT=int -DWITH_IMAGES -cl-std=CL3.0"
                                    : "-DT=int -DWITH_IMAGES";
    const boost::compute::image_sampler how(row.device->context(), false, CL_ADDRESS_NONE,
                                            CL_FILTER_NEAREST);
    return clgauge::kernel(row, planted_types_cl, "brighten", options)
        .arguments(from, how, target, gain, bias)
        .over({n, 2});
  }
};
CLGAUGE_OPERATION(brighten, vec<uint8_t, 4>);

CLGAUGE_IMPLEMENTATION(brighten, right) { return op.with(op.to, 2.0F, 0.0F); }
CLGAUGE_IMPLEMENTATION(brighten, skips) { return op.with(op.to, 2.0F, 0.0F).over({row.n, 1}); }
CLGAUGE_IMPLEMENTATION(brighten, integer) { return op.with(op.to, 2, 0.0F); }
CLGAUGE_IMPLEMENTATION(brighten, typedef_) { return op.with(op.to, 2.0F, 0); }
CLGAUGE_IMPLEMENTATION(brighten, swapped) { return op.with(cl_ulong{2}, 2.0F, 0.0F); }
CLGAUGE_IMPLEMENTATION(brighten, std) {
  return [&] { std::ranges::transform(op.from.span(), op.to.data(), brighten<T>::doubled); };
}

}  // namespace planted_types
