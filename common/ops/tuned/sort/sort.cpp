#include "look_back.cl.hpp"
#include "ops/tuned/scan/scan.hpp"
#include "ops/tuned/shared/look_back.hpp"
#include "ops/tuned/tuned.hpp"
#include "sort_cpu.cl.hpp"
#include "sort_gpu.cl.hpp"
#include "sort_keys.cl.hpp"
#include "teams.cl.hpp"

namespace clgauge::tuned {
namespace {

constexpr std::size_t radix = 256;

/// There is one pass for each byte, so an even number, and the keys end where they began.
struct sort_job {
  const clgauge::row& row;
  const tuning& chosen;
  const program& built;
  std::array<compute::buffer, 2> keys_and_spare;

  cl_uint n() const { return static_cast<cl_uint>(row.n); }
  cl_uint passes() const { return static_cast<cl_uint>(row.type->size); }
  std::size_t tiles() const { return divide_up(row.n * row.type->size, chosen.sort.bytes()); }

  kernel launch_pass(cl_uint pass, const compute::buffer& digit_sums, const look_back_state& state,
                     cl_int only_counts) const {
    return built.launch("sort_pass", tiles())
        .arguments(keys_and_spare[pass % 2], keys_and_spare[1 - pass % 2], n(), pass, digit_sums,
                   state.statuses, state.tickets, cl_uint{0}, only_counts);
  }
  static constexpr std::size_t launch_argument = 7;
};

call sort_in_chunks(const sort_job& job) {
  const std::size_t chunks = std::min(job.tiles(), job.chosen.compute_units);
  const compute::buffer counts = zeroed_buffer(job.row, chunks * radix * sizeof(cl_uint));
  const cl_uint steps = 2 * job.passes();
  const cl_uint steps_per_launch = chunks == 1 ? steps : 1;
  std::vector<call> launches;
  for (cl_uint step = 0; step < steps; step += steps_per_launch) {
    launches.emplace_back(job.built.launch("sort_steps", chunks)
                              .arguments(job.keys_and_spare[0], job.keys_and_spare[1], job.n(),
                                         counts, step, step + steps_per_launch));
  }
  return sequence(launches);
}

call sort_in_one_sweep(const sort_job& job) {
  const compute::buffer histograms = zeroed_buffer(job.row, job.passes() * radix * sizeof(cl_uint));
  const look_back_state state(job.row, job.tiles() * radix, sizeof(cl_uint));
  const spans division(job.chosen, job.chosen.reduction,
                       job.row.n * job.row.type->size / job.chosen.vector_bytes);
  std::vector<call> launches{
      job.built.launch("count_digits", division.count)
          .arguments(job.keys_and_spare[0], job.n(), division.length, histograms)};
  for (cl_uint pass = 0; pass < job.passes(); ++pass) {
    launches.push_back(
        state.numbered(job.launch_pass(pass, histograms, state, 0), sort_job::launch_argument));
  }
  return sequence(launches);
}

call sort_with_scans(const sort_job& job) {
  const row table = as_words(job.row, job.tiles() * radix);
  const compute::buffer counts = zeroed_buffer(table, table.n * sizeof(cl_uint));
  const compute::buffer runs = zeroed_buffer(table, table.n * sizeof(cl_uint));
  const look_back_state unused(job.row, 0, 0);
  const call scan_counts = prefix_sums(table, counts, runs, false);
  std::vector<call> launches;
  for (cl_uint pass = 0; pass < job.passes(); ++pass) {
    launches.insert(launches.end(), {job.launch_pass(pass, counts, unused, 1), scan_counts,
                                     job.launch_pass(pass, runs, unused, 0)});
  }
  return sequence(launches);
}

call build_sort(const row& row, const tuning& chosen, const compute::buffer& keys) {
  const bool on_cpu = chosen.strategy == strategy::cpu;
  const std::size_t bytes = row.n * row.type->size;
  // Up to this many keys, comparing all pairs beats a pass for each digit.
  const std::size_t few_keys = on_cpu ? 32 : 256;
  program built(row, chosen,
                on_cpu ? std::vector{sort_keys_cl, sort_cpu_cl}
                       : std::vector{sort_keys_cl, teams_cl, look_back_cl, sort_gpu_cl},
                chosen.sort.group, chosen.vector_bytes);
  built.define("IS_FLOATING", row.type->is_floating ? 1 : 0)
      .define("IS_SIGNED", row.type->name.starts_with("int") ? 1 : 0)
      .define("FEW", few_keys)
      .define("ROUNDS", chosen.sort.item_bytes / row.type->size)
      .define("BYPASS_CACHE", bytes >= chosen.bypass_cache_from ? 1 : 0);
  // A team's lanes are the bits of one word.
  const std::size_t team = std::min<std::size_t>(32, chosen.sort.group);
  define_teams(built, chosen, chosen.sort.group, team, 1, type_of<uint32_t>());
  if (!on_cpu) {
    // sort_pass has the tile, a table of digits for each team (two without PTX), and one more.
    const std::size_t tables = chosen.sort.group / team * (chosen.has_ptx ? 1 : 2) + 1;
    built.add_local_memory(chosen.sort.bytes() + tables * radix * sizeof(cl_uint));
  }
  if (row.n <= few_keys) {
    return built.launch("sort_few", 1).arguments(keys, static_cast<cl_uint>(row.n));
  }

  const sort_job job{row, chosen, built, {keys, compute::buffer(row.device->context(), bytes)}};
  if (on_cpu) return sort_in_chunks(job);
  return chosen.strategy == strategy::gpu ? sort_with_scans(job) : sort_in_one_sweep(job);
}

}  // namespace

implementation_options sort_options() {
  // Positions are counted in 32 bits, padding included.
  return with_tuning({.max_elements = UINT32_MAX - (1 << 20), .scratch = 1.5},
                     [](const tuning& chosen) {
                       return std::vector{chosen.sort.bytes(), 2 * chosen.sort.bytes()};
                     });
}

call sort(const row& row, const compute::buffer& keys) {
  const tuning chosen = tuning::of(row);
  std::vector<std::string> used{"sort"};
  if (chosen.strategy == strategy::cpu) used.emplace_back("bypass_cache_from");
  if (chosen.strategy == strategy::gpu) used.emplace_back("scan");
  expect_overrides_apply(chosen, used);
  return fit_to_device(chosen, "sort",
                       [&](const tuning& fitted) { return build_sort(row, fitted, keys); });
}

}  // namespace clgauge::tuned
