#include "look_back.cl.hpp"
#include "ops/tuned/mailbox.hpp"
#include "ops/tuned/tile_chain.hpp"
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
  tile shape;
  compute::buffer x;
  compute::buffer y;
  compute::buffer kept_count;
};

call scan_in_chunks(const row& row, const tuning& chosen, const scan_job& job) {
  constexpr std::size_t width = 8;
  const std::size_t bytes = row.n * row.type->size;
  const std::size_t chunks =
      std::clamp<std::size_t>(bytes / job.shape.bytes(), 1, chosen.compute_units);
  const auto blocks = static_cast<cl_uint>(chunks);
  // Even, so that no two chunks share a cache line.
  const cl_ulong block_vectors = row.n / width / chunks / blocks / 2 * 2;
  const compute::buffer block_sums = zeroed_buffer(row, chunks * blocks * job.sum.size);
  program built(row, chosen, {scan_job_cl, scan_cpu_cl}, 1, width * row.type->size);
  built.define("JOB", job.name)
      .define("SUM", job.sum.opencl_name)
      .define("BYPASS_CACHE", bytes >= chosen.bypass_cache_from ? 1 : 0);
  return sequence({built.launch("sum_blocks", (chunks - 1) * blocks)
                       .arguments(job.x, block_vectors, block_sums),
                   built.launch("scan_chunks", chunks)
                       .arguments(job.x, job.y, cl_ulong{row.n}, job.kept_count, block_sums,
                                  block_vectors, blocks)});
}

call scan_in_tiles(const row& row, const tuning& chosen, const scan_job& job) {
  const std::size_t tiles =
      std::max<std::size_t>(divide_up(row.n * row.type->size, job.shape.bytes()), 1);
  const tile_chain chain(row, tiles, job.sum.size);
  const std::size_t team = std::min(chosen.scan_team, job.shape.group);
  program built(row, chosen, {scan_job_cl, teams_cl, look_back_cl, scan_gpu_cl}, job.shape.group,
                chosen.vector_bytes);
  built.define("JOB", job.name).define("ROUNDS", job.shape.item_bytes / chosen.vector_bytes);
  define_teams(built, team, chosen.has_ptx ? team : 1, job.sum.opencl_name, job.sum.size);
  constexpr std::size_t launch_argument = 6;
  const auto scan_tiles = [&](cl_int only_totals) -> kernel {
    return built.launch("scan_tiles", tiles)
        .arguments(job.x, job.y, cl_ulong{row.n}, job.kept_count, chain.statuses, chain.tickets,
                   cl_uint{0}, only_totals);
  };
  if (chosen.strategy == strategy::gpu_single_pass)
    return chain.numbered(scan_tiles(0), launch_argument);
  if (tiles == 1) return scan_tiles(0);
  return sequence(
      {scan_tiles(1),
       built.launch("scan_totals", 1).arguments(chain.statuses, static_cast<cl_uint>(tiles)),
       scan_tiles(0)});
}

call run_scan(const row& row, const tuning& chosen, const scan_job& job) {
  return chosen.strategy == strategy::cpu ? scan_in_chunks(row, chosen, job)
                                          : scan_in_tiles(row, chosen, job);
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
  const tuning chosen = tuning::of(row);
  return run_scan(
      row, chosen,
      {is_inclusive ? "INCLUSIVE_SUMS" : "EXCLUSIVE_SUMS", *row.type, chosen.scan, x, y, {}});
}

call copy_positive(const row& row, const compute::buffer& x, const compute::buffer& y,
                   scalar_argument& kept) {
  const tuning chosen = tuning::of(row);
  const mailbox& box = row.device->shared<mailbox>();
  return box.deliver(
      run_scan(row, chosen,
               {"COPY_POSITIVE", type_of<uint32_t>(), chosen.select, x, y, box.buffer()}),
      kept);
}

}  // namespace clgauge::tuned
