#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "clgauge/element_type.hpp"

namespace clgauge {

/// Places the members of a struct as an OpenCL C compiler does.
class struct_layout {
 public:
  explicit struct_layout(bool is_packed = false) : is_packed_(is_packed) {}

  void add(std::string name, const element_type& type, std::size_t array_length) {
    const std::size_t alignment = is_packed_ ? 1 : type.alignment;
    alignment_ = std::max(alignment_, alignment);
    members_.push_back({std::move(name), end_rounded_to(alignment), &type, array_length});
    end_ = members_.back().offset + type.size * std::max<std::size_t>(array_length, 1);
  }

  std::size_t size() const { return end_rounded_to(alignment_); }

  const element_type& type_named(std::string name) const {
    return struct_of(std::move(name), size(), alignment_, members_);
  }

 private:
  std::size_t end_rounded_to(std::size_t step) const { return (end_ + step - 1) / step * step; }

  bool is_packed_;
  std::vector<struct_member> members_;
  std::size_t end_ = 0;
  std::size_t alignment_ = 1;
};

}  // namespace clgauge
