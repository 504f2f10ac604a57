#pragma once

#include <algorithm>

#include "clgauge/clgauge.hpp"

namespace clgauge::ops {

template <class T, bool FromHost, bool ToHost>
struct copy_between {
  input<T> x{{.on_host = FromHost}};
  output<T> y{{.on_host = ToHost}};

  void reference() { std::ranges::copy(x.host, y.expected.begin()); }

  // A transfer's bytes cross the link once.
  double bytes() const { return (FromHost || ToHost ? 1.0 : 2.0) * x.size() * sizeof(T); }
};

template <class T>
using copy_to_device = copy_between<T, true, false>;
template <class T>
using copy_to_host = copy_between<T, false, true>;
template <class T>
using copy_on_device = copy_between<T, false, false>;

CLGAUGE_OPERATION(copy_to_device, int32_t, int64_t, float, double)
    .description("Copies host memory to a device buffer");
CLGAUGE_OPERATION(copy_to_host, int32_t, int64_t, float, double)
    .description("Copies a device buffer to host memory");
CLGAUGE_OPERATION(copy_on_device, int32_t, int64_t, float, double)
    .description("Copies one device buffer to another");

}  // namespace clgauge::ops
