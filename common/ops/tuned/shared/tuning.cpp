#include "ops/tuned/shared/tuning.hpp"

#include <map>

#include "ops/tuned/shared/fitting.hpp"
#include "ops/tuned/shared/nvidia.hpp"
#include "ops/tuned/shared/overrides.hpp"
#include "support/quantities.hpp"

namespace clgauge::tuned {
namespace {

constexpr std::size_t kib = 1 << 10;
constexpr std::size_t mib = 1 << 20;

tuning for_cpu() {
  const span_shape chunks{.group = 1,
                          .unroll = 2,
                          .spans_per_unit = 4,
                          .least_span = 256 * kib,
                          .most_span = max_count};
  span_shape four_streams = chunks;
  four_streams.unroll = 4;
  const tile_shape one_chunk{.group = 1, .item_bytes = 256 * kib};
  return {.strategy = strategy::cpu,
          .has_ptx = false,
          .compute_units = 1,
          .vector_bytes = 64,
          .scan_team = 1,
          .fill = chunks,
          .stream = chunks,
          .reduction = four_streams,
          .scan = one_chunk,
          .select = one_chunk,
          .sort = one_chunk,
          .bypass_cache_from = 16 * mib,
          .own_fill_from = 32 * kib,
          .own_copy_from = 8 * mib,
          .own_upload_from = 8 * mib,
          .own_download_from = 8 * mib,
          .transfer_threads = 1,
          .transfer_chunk = 1 * mib};
}

/// Fits 32 KiB of local memory. `fit_to_device` shrinks the work-groups for a smaller device.
tuning for_any_gpu() {
  const span_shape one_step{
      .group = 256, .unroll = 1, .spans_per_unit = 1, .least_span = 1, .most_span = 1};
  return {.strategy = strategy::gpu,
          .has_ptx = false,
          .compute_units = 1,
          .vector_bytes = 16,
          .scan_team = 8,
          .fill = one_step,
          .stream = one_step,
          .reduction = {.group = 256,
                        .unroll = 4,
                        .spans_per_unit = 8,
                        .least_span = 16 * kib,
                        .most_span = 256 * kib},
          .scan = {.group = 128, .item_bytes = 64},
          .select = {.group = 128, .item_bytes = 64},
          .sort = {.group = 256, .item_bytes = 64},
          .bypass_cache_from = max_count,
          .own_fill_from = 0,
          .own_copy_from = 0,
          .own_upload_from = 2 * mib,
          .own_download_from = 16 * mib,
          .transfer_threads = 14,
          .transfer_chunk = 4 * mib};
}

/// Measured on an H100.
tuning for_nvidia(const row& row) {
  tuning chosen = for_any_gpu();
  chosen.has_ptx = true;
  chosen.scan_team = 32;
  chosen.reduction = {.group = 512,
                      .unroll = 4,
                      .spans_per_unit = 4,
                      .least_span = 32 * kib,
                      .most_span = 256 * kib};
  chosen.scan = {.group = 256, .item_bytes = 192};
  chosen.select = {.group = 256, .item_bytes = 176};
  chosen.sort = {.group = 256, .item_bytes = 160};
  chosen.bucket_keys = 17;
  chosen.sort_groups_per_unit = 12;
  chosen.own_download_from = 2 * mib;
  if (row.n * row.type->size <= 4 * mib) {
    // All tiles run at once, so a scan takes as long as one of them.
    chosen.scan = chosen.select = {.group = 256, .item_bytes = 64};
  } else if (row.type->size == 8) {
    chosen.scan = chosen.select = {.group = 128, .item_bytes = 352};
  }
  return chosen;
}

const std::map<std::string, strategy>& strategies() {
  static const std::map<std::string, strategy> by_name{
      {"cpu", strategy::cpu},
      {"gpu", strategy::gpu},
      {"gpu_single_pass", strategy::gpu_single_pass}};
  return by_name;
}

strategy default_strategy(const device& device) {
  // llvmpipe is a CPU that runs work-items side by side in SIMD lanes, as a GPU does. Some releases
  // also end a work-item's loops after 65,535 iterations, which the cpu strategy would exceed.
  const bool is_llvmpipe = device.info().name().find("llvmpipe") != std::string::npos;
  if (device.is_cpu() && !is_llvmpipe) return strategy::cpu;
  return nvidia::has_independent_threads(device.info()) ? strategy::gpu_single_pass : strategy::gpu;
}

std::vector<axis_definition> tuning_axes() {
  axis_definition forced =
      text_axis("strategy", {"auto"}, "For tuned rows: cpu, gpu, gpu_single_pass");
  forced.refusal = [](const std::string& name) {
    return name == "auto" || strategies().contains(name)
               ? ""
               : "expected auto, cpu, gpu or gpu_single_pass";
  };
  axis_definition overrides =
      text_axis("tuning", {"auto"}, "For tuned rows, such as scan.group=512+scan.item_bytes=64");
  overrides.refusal = [](const std::string& text) {
    tuning scratch = for_cpu();
    return apply_overrides(text, scratch);
  };
  overrides.search = searched_parameters;
  forced.hides_default = overrides.hides_default = true;
  return {forced, overrides};
}

}  // namespace

tuning tuning::of(const row& row) {
  const compute::device& info = row.device->info();
  const std::string& forced = row.axis_text("strategy");
  const bool is_nvidia = nvidia::has_independent_threads(info);
  const tuned::strategy strategy =
      forced == "auto" ? default_strategy(*row.device) : strategies().at(forced);
  tuning chosen = strategy == strategy::cpu                            ? for_cpu()
                  : strategy == strategy::gpu_single_pass && is_nvidia ? for_nvidia(row)
                                                                       : for_any_gpu();
  chosen.strategy = strategy;
  chosen.compute_units = info.compute_units();
  apply_fitted_defaults(row, chosen);
  apply_overrides(row.axis_text("tuning"), chosen);
  return chosen;
}

std::size_t tuning::least_group() const { return has_ptx ? nvidia::warp_size : 1; }

implementation_options with_tuning(implementation_options options) {
  options.axes = tuning_axes();
  options.role = role::featured;
  options.cannot_run = [](const row& row) {
    const bool can_run = row.axis_text("strategy") != "gpu_single_pass" ||
                         row.device->info().supports_extension("cl_khr_int64_base_atomics");
    return can_run ? "" : "gpu_single_pass needs cl_khr_int64_base_atomics";
  };
  return options;
}

implementation_options with_tuning(implementation_options options,
                                   std::vector<std::size_t> (*boundary_bytes)(const tuning&)) {
  options.boundaries = [boundary_bytes](const row& row) {
    std::vector<std::size_t> sizes = boundary_bytes(tuning::of(row));
    std::erase_if(sizes, [](std::size_t bytes) { return bytes == 0 || bytes > 64 * mib; });
    for (std::size_t& size : sizes) size = std::max<std::size_t>(size / row.type->size, 1);
    return sizes;
  };
  return with_tuning(std::move(options));
}

}  // namespace clgauge::tuned
