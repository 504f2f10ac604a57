#include "ops/tuned/shared/fitting.hpp"

#include <algorithm>

#include "engine/rows/tuning_file.hpp"
#include "ops/tuned/shared/overrides.hpp"

namespace clgauge::tuned {
namespace {

/// An empty list leaves the parameter alone under that kind of strategy.
struct searched_values {
  std::string parameter;
  std::vector<std::int64_t> on_gpu;
  std::vector<std::int64_t> on_cpu{};
};

struct searched_family {
  std::vector<std::string> operations;
  std::vector<searched_values> parameters;
};

/// Thresholds such as `own_copy_from` are not here, since no single size can show the best one.
const std::vector<searched_family>& searched_families() {
  const std::vector<std::int64_t> groups{64, 128, 256, 512, 1024};
  const std::vector<std::int64_t> unrolls{1, 2, 4, 8};
  const std::vector<std::int64_t> spans{1, 2, 4, 8, 16};
  const std::vector<std::int64_t> item_bytes{32, 64, 96, 128, 160, 192, 256, 352};
  static const std::vector<searched_family> families{
      {{"zero_fill"},
       {{"fill.group", groups},
        {"fill.unroll", unrolls, unrolls},
        {"fill.spans_per_unit", {}, spans}}},
      {{"copy_on_device", "saxpy"},
       {{"stream.group", groups},
        {"stream.unroll", unrolls, unrolls},
        {"stream.spans_per_unit", {}, spans}}},
      {{"count", "dot", "dotc", "dotu", "max_element", "min_element", "reduce"},
       {{"reduction.group", groups},
        {"reduction.unroll", unrolls, unrolls},
        {"reduction.spans_per_unit", spans, spans},
        {"reduction.most_span", {128 << 10, 256 << 10, 1 << 20}}}},
      {{"exclusive_scan", "inclusive_scan"},
       {{"scan.group", groups}, {"scan.item_bytes", item_bytes}}},
      {{"copy_if"}, {{"select.group", groups}, {"select.item_bytes", item_bytes}}},
      {{"sort"},
       {{"sort.group", {128, 256, 512}},
        {"sort.item_bytes", {32, 64, 96, 128, 160}},
        {"bucket_keys", {11, 13, 15, 17, 19}}}},
      {{"copy_to_device", "copy_to_host"},
       {{"transfer_threads", {2, 4, 8, 16}}, {"transfer_chunk", {1 << 20, 4 << 20, 16 << 20}}}}};
  return families;
}

}  // namespace

std::vector<axis_definition> searched_parameters(const row& row) {
  tuning defaults = tuning::of(row);
  std::vector<axis_definition> searched;
  for (const searched_family& family : searched_families()) {
    if (std::ranges::count(family.operations, row.operation->name) == 0) continue;
    for (const auto& [name, on_gpu, on_cpu] : family.parameters) {
      std::vector<std::int64_t> values = defaults.strategy == strategy::cpu ? on_cpu : on_gpu;
      if (values.empty()) continue;
      const auto usual = static_cast<std::int64_t>(parameter_named(name, defaults));
      std::erase(values, usual);
      values.insert(values.begin(), usual);
      searched.push_back(integer_axis(name, values));
    }
  }
  return searched;
}

void apply_fitted_defaults(const row& row, tuning& chosen) {
  const std::string settings = tuning_file::current().settings_for(row);
  if (settings.empty()) return;
  apply_overrides(settings, chosen);
  chosen.overridden.clear();
}

}  // namespace clgauge::tuned
