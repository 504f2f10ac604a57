#include "ops/tuned/sort/sort.hpp"

#include "ops/tuned/tuned.hpp"
#include "sort_cpu.cl.hpp"
#include "sort_keys.cl.hpp"

namespace clgauge::tuned {
namespace {

/// Up to this many keys, a CPU compares all pairs faster than it makes a pass for each digit.
constexpr std::size_t few_keys = 32;

call sort_in_chunks(const row& row, const tuning& chosen, const compute::buffer& keys) {
  const std::size_t bytes = row.n * row.type->size;
  const auto n = static_cast<cl_uint>(row.n);
  program built = sort_program(row, chosen, {sort_cpu_cl});
  built.define("FEW", few_keys).define("BYPASS_CACHE", bytes >= chosen.bypass_cache_from ? 1 : 0);
  if (row.n <= few_keys) return built.launch("sort_few", 1).arguments(keys, n);

  const std::size_t chunks = std::min(divide_up(bytes, chosen.sort.bytes()), chosen.compute_units);
  const compute::buffer spare(row.device->context(), bytes);
  const compute::buffer counts = zeroed_buffer(row, chunks * radix * sizeof(cl_uint));
  // There is one pass for each byte, so an even number, and the keys end where they began.
  const auto steps = static_cast<cl_uint>(2 * row.type->size);
  const cl_uint steps_per_launch = chunks == 1 ? steps : 1;
  std::vector<call> launches;
  for (cl_uint step = 0; step < steps; step += steps_per_launch) {
    launches.emplace_back(built.launch("sort_steps", chunks)
                              .arguments(keys, spare, n, counts, step, step + steps_per_launch));
  }
  return sequence(launches);
}

/// The counts at which the sort takes another path.
std::vector<std::size_t> sort_boundaries(const row& row) {
  const tuning chosen = tuning::of(row);
  const std::size_t tile = divide_up(chosen.sort.bytes(), row.type->size);
  if (chosen.strategy != strategy::cpu) return {tile, 2 * tile, chosen.sort_bucket()};
  // Boost.Compute's sort is too slow on a CPU for the largest size that other operations are tested
  // at.
  constexpr std::size_t large = 1 << 24;
  return {few_keys, std::min(tile, large), std::min(2 * tile, large), large};
}

}  // namespace

program sort_program(const row& row, const tuning& chosen, std::vector<kernel_source> sources) {
  sources.insert(sources.begin(), sort_keys_cl);
  program built(row, chosen, std::move(sources), chosen.sort.group, chosen.vector_bytes);
  return built.define("IS_FLOATING", row.type->is_floating ? 1 : 0)
      .define("IS_SIGNED", row.type->name.starts_with("int") ? 1 : 0);
}

implementation_options sort_options() {
  // Positions are counted in 32 bits, padding included.
  return with_tuning(
      {.boundaries = sort_boundaries, .max_elements = UINT32_MAX - (1 << 20), .scratch = 1.5});
}

call sort(const row& row, const compute::buffer& keys) {
  const tuning chosen = tuning::of(row);
  if (chosen.strategy == strategy::cpu) {
    expect_overrides_apply(chosen, {"sort", "bypass_cache_from"});
    return sort_in_chunks(row, chosen, keys);
  }
  expect_overrides_apply(chosen, {"sort", "bucket_keys", "sort_groups_per_unit"});
  return fit_to_device(chosen, "sort",
                       [&](const tuning& fitted) { return sort_in_levels(row, fitted, keys); });
}

}  // namespace clgauge::tuned
