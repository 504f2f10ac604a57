#include <clgauge/clgauge.hpp>
#include <cmath>
#include <string>

#include "transpose.cl.hpp"

/// A matrix of at most n elements: square if n is a square, else a little taller than wide.
template <class T>
struct transpose : clgauge::operation {
  const std::size_t columns = static_cast<std::size_t>(std::sqrt(n));
  const std::size_t rows = columns == 0 ? 0 : n / columns;
  clgauge::input<T> from{{.size = rows * columns}};
  clgauge::output<T> to{{.size = rows * columns}};

  void reference() {
    for (std::size_t y = 0; y < rows; ++y) {
      for (std::size_t x = 0; x < columns; ++x)
        to.expected[x * rows + y] = from.host[y * columns + x];
    }
  }
};
CLGAUGE_OPERATION(transpose, float).description("Transposes a matrix");

static std::string tile_too_large(const clgauge::row& row) {
  const auto tile = static_cast<std::size_t>(row.axis("tile"));
  return tile * tile > row.device->info().max_work_group_size()
             ? "a tile has more elements than the device's largest work-group"
             : "";
}

CLGAUGE_IMPLEMENTATION(transpose, tiled,
                       .axes = {clgauge::integer_axis("tile", {4, 8, 16}, "The side of a tile")},
                       .cannot_run = tile_too_large) {
  const auto tile = row.axis("tile");
  return clgauge::kernel(row, transpose_cl, "transpose", "-DTILE=" + std::to_string(tile))
      .arguments(op.from, op.to, cl_ulong{op.rows}, cl_ulong{op.columns})
      .over({op.columns, op.rows}, {tile, tile});
}
