// What docs/library.md gained up to commit 7681216. Programs that followed that page must keep
// building, so this file is never adapted to a later interface.

#include <clgauge/clgauge.hpp>

struct body {
  clgauge::vec<float, 3> place;
  clgauge::half mass;
};
CLGAUGE_STRUCT(body, place, mass);

template <class T>
struct gather {
  clgauge::input<T> x;
  clgauge::output<T> y;
  clgauge::scratch<uint8_t> spare{{.size = 7}};

  void reference() { std::ranges::copy(x.host, y.expected.begin()); }
};
CLGAUGE_OPERATION(gather, body);

CLGAUGE_IMPLEMENTATION(gather, std, .axes = {clgauge::integer_axis("side", {8, 64}, "Unused")},
                       .where = {"side * side <= 1024"}) {
  clgauge::call work([&] { std::ranges::copy(op.x.span(), op.y.data()); });
  work.counters = [] { return std::map<std::string, double>{{"passes", 1}}; };
  return work;
}
