#include "keep_lanes.cl.hpp"
#include "look_back.cl.hpp"
#include "ops/tuned/shared/program.hpp"
#include "ops/tuned/shared/scalar_result.hpp"
#include "ops/tuned/shared/teams.hpp"
#include "ops/tuned/tuned.hpp"
#include "scan_cpu.cl.hpp"
#include "scan_gpu.cl.hpp"
#include "scan_job.cl.hpp"
#include "teams.cl.hpp"

namespace clgauge::tuned {
namespace {

struct scan_job {
  std::string name;  ///< As in scan_job.cl.
  const element_type& sum;
  compute::buffer x;
  compute::buffer y;
  compute::buffer kept_count;

  bool selects() const { return name == "COPY_POSITIVE"; }
  const tile_shape& shape(const tuning& chosen) const {
    return selects() ? chosen.select : chosen.scan;
  }
};

call scan_in_chunks(const row& row, const tuning& chosen, const scan_job& job) {
  constexpr std::size_t width = 8;
  const std::size_t bytes = row.n * row.type->size;
  const std::size_t chunks =
      std::clamp<std::size_t>(bytes / job.shape(chosen).bytes(), 1, chosen.compute_units);
  const auto blocks = static_cast<cl_uint>(chunks);
  // Even, so that no two chunks share a cache line.
  const cl_ulong block_vectors = row.n / width / chunks / blocks / 2 * 2;
  const compute::buffer block_sums = zeroed_buffer(row, chunks * blocks * job.sum.size);
  program built(row, chosen, {scan_job_cl, keep_lanes_cl, scan_cpu_cl}, 1, width * row.type->size);
  built.define("JOB", job.name)
      .define("SUM", job.sum.opencl_name)
      .define("BYPASS_CACHE", bytes >= chosen.bypass_cache_from ? 1 : 0);
  return sequence({built.launch("sum_blocks", (chunks - 1) * blocks)
                       .arguments(job.x, block_vectors, block_sums),
                   built.launch("scan_chunks", chunks)
                       .arguments(job.x, job.y, cl_ulong{row.n}, job.kept_count, block_sums,
                                  block_vectors, blocks)});
}

/// The host's side of look_back.cl: room for the statuses of `tiles` tiles, the counter that
/// numbers the tiles, and the numbering of the launches.
class look_back_state {
 public:
  /// In 64-bit words. Accesses to statuses that lie close together would wait for each other.
  static constexpr std::size_t status_spacing = 8;

  look_back_state(const row& row, std::size_t tiles)
      : statuses(zeroed_buffer(row, tiles * status_spacing * sizeof(cl_ulong))),
        tickets(zeroed_buffer(row, sizeof(cl_uint))) {}

  const compute::buffer statuses;
  const compute::buffer tickets;

  /// A call that gives `launch` a new number, as its argument `index`, and enqueues it.
  call numbered(kernel launch, std::size_t index) const {
    return [launch = std::move(launch), index, launches = launches_]() mutable {
      // A tag has 31 bits for it. Each launch rewrites every status, so wrapping around is
      // harmless.
      *launches = (*launches + 1) % (1U << 31);
      launch.set(index, *launches);
      launch();
    };
  }

 private:
  std::shared_ptr<cl_uint> launches_ = std::make_shared<cl_uint>(0);
};

call scan_in_tiles(const row& row, const tuning& chosen, const scan_job& job) {
  const tile_shape& shape = job.shape(chosen);
  const std::size_t tiles =
      std::max<std::size_t>(divide_up(row.n * row.type->size, shape.bytes()), 1);
  const look_back_state state(row, tiles);
  const std::size_t team = std::min(chosen.scan_team, shape.group);
  program built(row, chosen, {scan_job_cl, teams_cl, look_back_cl, scan_gpu_cl}, shape.group,
                chosen.vector_bytes);
  built.define("JOB", job.name)
      .define("ROUNDS", shape.item_bytes / chosen.vector_bytes)
      .define("LOOK_BACK_LANES", chosen.has_ptx ? team : 1)
      .define("STATUS_SPACING", look_back_state::status_spacing);
  define_teams(built, chosen, shape.group, team, job.sum);
  if (job.selects()) built.add_local_memory(shape.bytes());
  constexpr std::size_t launch_argument = 6;
  const auto scan_tiles = [&](cl_int only_totals) -> kernel {
    return built.launch("scan_tiles", tiles)
        .arguments(job.x, job.y, cl_ulong{row.n}, job.kept_count, state.statuses, state.tickets,
                   cl_uint{0}, only_totals);
  };
  if (chosen.strategy == strategy::gpu_single_pass) {
    return state.numbered(scan_tiles(0), launch_argument);
  }
  if (tiles == 1) return scan_tiles(0);
  return sequence(
      {scan_tiles(1),
       built.launch("scan_totals", 1).arguments(state.statuses, static_cast<cl_uint>(tiles)),
       scan_tiles(0)});
}

call build_scan(const row& row, const scan_job& job) {
  const std::string family = job.selects() ? "select" : "scan";
  const tuning asked = tuning::of(row);
  std::vector<std::string> used{family};
  if (asked.strategy == strategy::cpu) used.emplace_back("bypass_cache_from");
  expect_overrides_apply(asked, used);
  return fit_to_device(asked, family, [&](const tuning& chosen) {
    return chosen.strategy == strategy::cpu ? scan_in_chunks(row, chosen, job)
                                            : scan_in_tiles(row, chosen, job);
  });
}

}  // namespace

implementation_options scan_options() {
  // Kept elements are counted in 32 bits.
  return with_tuning({.max_elements = UINT32_MAX}, [](const tuning& chosen) {
    // A warp looks back over 32 tiles at a time.
    return std::vector{chosen.scan.bytes(), chosen.select.bytes(), 2 * chosen.scan.bytes(),
                       33 * chosen.scan.bytes()};
  });
}

call scan(const row& row, const compute::buffer& x, const compute::buffer& y, bool is_inclusive) {
  return build_scan(row, {is_inclusive ? "INCLUSIVE_SUMS" : "EXCLUSIVE_SUMS", *row.type, x, y, {}});
}

call copy_positive(const row& row, const compute::buffer& x, const compute::buffer& y,
                   scalar_argument& kept) {
  const scalar_result& result = row.device->shared<scalar_result>();
  return result.deliver(
      build_scan(row, {"COPY_POSITIVE", type_of<uint32_t>(), x, y, result.buffer()}), kept);
}

}  // namespace clgauge::tuned
