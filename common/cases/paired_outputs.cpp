#include "cases/paired_outputs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

#include "engine/checks/block_checker.hpp"
#include "engine/data/struct_layout.hpp"

namespace clgauge::cases {
namespace {

/// Compares the arrays as one array of structs, which has a field for each.
void check_as_structs(std::vector<const case_array*> group, device& device) {
  // Elements are matched in the order of their first field, which works best if that is exact.
  std::ranges::stable_partition(group, [](auto* each) { return each->tolerance.is_exact(); });
  const bool has_reals =
      std::ranges::any_of(group, [](auto* each) { return each->data().type->is_floating; });
  // A struct has one tolerance, and beside real fields that would not apply to an integer.
  std::erase_if(group, [&](const case_array* each) {
    return has_reals && !each->data().type->is_floating && !each->tolerance.is_exact();
  });
  struct_layout layout(/*is_packed=*/true);
  tolerance widest;
  std::vector<std::string> names;
  for (const case_array* array : group) {
    layout.add(names.emplace_back(array->data().name), *array->data().type, 0);
    widest = {std::max(widest.absolute, array->tolerance.absolute),
              std::max(widest.relative, array->tolerance.relative)};
  }
  const element_type& joined = layout.type_named("pair");
  const std::size_t count = group.front()->size();
  const std::unique_ptr<block> got = pageable_memory.allocate(device, count * joined.size);
  std::vector<std::byte> expected(count * joined.size);
  std::size_t offset = 0;
  for (const case_array* array : group) {
    const std::size_t size = array->data().type->size;
    std::vector<std::byte> own(count * size);
    array->download(own);
    for (std::size_t index = 0; index < count; ++index) {
      const std::size_t at = index * joined.size + offset;
      std::memcpy(got->elements + at, &own[index * size], size);
      std::memcpy(&expected[at], &array->all_expected()[index * size], size);
    }
    offset += size;
  }
  const block_checker::range all{0, count};
  if (auto fault = block_checker{device, *got, joined, widest}.compare(0, expected, {&all, 1})) {
    fault->figures.name = fmt::format("{}", fmt::join(names, " and "));
    throw wrong_outputs(fault->figures.name + " are not in the same order: " + fault->text,
                        {fault->figures});
  }
}

}  // namespace

void expect_equal_sizes_of_pairs(const std::deque<case_array>& arrays) {
  for (const case_array& array : arrays) {
    const data_description& data = array.data();
    if (!data.same_order_as) continue;
    const case_array& giver = arrays[*data.same_order_as];
    if (array.size() == giver.size()) continue;
    throw usage_error(fmt::format("{}: {} has {} elements and {} has {}, so they share no order",
                                  data.origin, data.name, array.size(), giver.data().name,
                                  giver.size()));
  }
}

void check_pairs(const std::deque<case_array>& arrays, device& device) {
  for (std::size_t giver = 0; giver < arrays.size(); ++giver) {
    std::vector<const case_array*> group{&arrays[giver]};
    for (const case_array& array : arrays) {
      if (array.data().same_order_as == giver) group.push_back(&array);
    }
    if (group.size() > 1 && arrays[giver].size() > 0) check_as_structs(std::move(group), device);
  }
}

}  // namespace clgauge::cases
