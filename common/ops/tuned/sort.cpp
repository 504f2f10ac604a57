#include "look_back.cl.hpp"
#include "ops/tuned/tile_chain.hpp"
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
  cl_uint places() const { return static_cast<cl_uint>(row.type->size); }
  std::size_t tiles() const { return divide_up(row.n * row.type->size, chosen.sort.bytes()); }

  kernel pass(cl_uint place, const compute::buffer& digit_sums, const tile_chain& chain,
              cl_int only_counts) const {
    return built.launch("sort_place", tiles())
        .arguments(keys_and_spare[place % 2], keys_and_spare[1 - place % 2], n(), place, digit_sums,
                   chain.statuses, chain.tickets, cl_uint{0}, only_counts);
  }
  static constexpr std::size_t launch_argument = 7;
};

call sort_in_chunks(const sort_job& job) {
  const std::size_t chunks = std::min(job.tiles(), job.chosen.compute_units);
  const compute::buffer counts = zeroed_buffer(job.row, chunks * radix * sizeof(cl_uint));
  const cl_uint steps = 2 * job.places();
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
  const compute::buffer histograms = zeroed_buffer(job.row, job.places() * radix * sizeof(cl_uint));
  const tile_chain chain(job.row, job.tiles() * radix, sizeof(cl_uint));
  const spans division(job.chosen, job.chosen.reduction,
                       job.row.n * job.row.type->size / job.chosen.vector_bytes);
  std::vector<call> launches{
      job.built.launch("count_digits", division.count)
          .arguments(job.keys_and_spare[0], job.n(), division.length, histograms)};
  for (cl_uint place = 0; place < job.places(); ++place) {
    launches.push_back(
        chain.numbered(job.pass(place, histograms, chain, 0), sort_job::launch_argument));
  }
  return sequence(launches);
}

call sort_with_scans(const sort_job& job) {
  const row table = as_words(job.row, job.tiles() * radix);
  const compute::buffer counts = zeroed_buffer(table, table.n * sizeof(cl_uint));
  const compute::buffer runs = zeroed_buffer(table, table.n * sizeof(cl_uint));
  const tile_chain unused(job.row, 0, 0);
  const call place_runs = scan(table, counts, runs, false);
  std::vector<call> launches;
  for (cl_uint place = 0; place < job.places(); ++place) {
    launches.insert(launches.end(), {job.pass(place, counts, unused, 1), place_runs,
                                     job.pass(place, runs, unused, 0)});
  }
  return sequence(launches);
}

}  // namespace

implementation_options sort_options() {
  // Places are counted in 32 bits, padding included.
  return with_tuning({.max_elements = UINT32_MAX - (1 << 20), .scratch = 1.3},
                     [](const tuning& chosen) {
                       return std::vector{chosen.sort.bytes(), 2 * chosen.sort.bytes()};
                     });
}

call sort(const row& row, const compute::buffer& keys) {
  const tuning chosen = tuning::of(row);
  const bool on_cpu = chosen.strategy == strategy::cpu;
  const std::size_t bytes = row.n * row.type->size;
  // Up to this many keys, comparing all pairs beats a pass for each digit.
  const std::size_t few_keys = on_cpu ? 32 : 256;
  program built(row, chosen,
                on_cpu ? std::vector{sort_keys_cl, sort_cpu_cl}
                       : std::vector{sort_keys_cl, teams_cl, look_back_cl, sort_gpu_cl},
                on_cpu ? 1 : chosen.sort.group, chosen.vector_bytes);
  built.define("IS_FLOATING", row.type->is_floating ? 1 : 0)
      .define("IS_SIGNED", row.type->name.starts_with("int") ? 1 : 0)
      .define("FEW", few_keys)
      .define("ROUNDS", chosen.sort.item_bytes / row.type->size)
      .define("BYPASS_CACHE", bytes >= chosen.bypass_cache_from ? 1 : 0);
  // A team's lanes are the bits of one word.
  define_teams(built, std::min<std::size_t>(32, chosen.sort.group), 1, "uint", sizeof(cl_uint));
  if (row.n <= few_keys)
    return built.launch("sort_few", 1).arguments(keys, static_cast<cl_uint>(row.n));

  const sort_job job{row, chosen, built, {keys, compute::buffer(row.device->context(), bytes)}};
  if (on_cpu) return sort_in_chunks(job);
  return chosen.strategy == strategy::gpu ? sort_with_scans(job) : sort_in_one_sweep(job);
}

}  // namespace clgauge::tuned
