#include "clgauge/data_source.hpp"

#include "engine/lanes.hpp"

namespace clgauge {

void data_source::fill(const element_type& type, std::span<std::byte> elements) const {
  fill_lanes(type, elements, *this,
             [](auto values, const data_source& data, const std::string&) { data.fill(values); });
}

}  // namespace clgauge
