#include "ops/tuned/tuning.hpp"

#include <fmt/format.h>

#include <bit>
#include <map>

#include "ops/tuned/nvidia.hpp"
#include "support/quantities.hpp"
#include "support/text.hpp"

namespace clgauge::tuned {
namespace {

constexpr std::size_t kib = 1 << 10;
constexpr std::size_t mib = 1 << 20;

tuning for_cpu() {
  const walk chunks{.group = 1,
                    .unroll = 2,
                    .spans_per_unit = 4,
                    .least_span = 256 * kib,
                    .most_span = max_count};
  const tile one_chunk{.group = 1, .item_bytes = 256 * kib};
  return {.strategy = strategy::cpu,
          .has_ptx = false,
          .compute_units = 1,
          .vector_bytes = 64,
          .scan_team = 1,
          .fill = chunks,
          .stream = chunks,
          .reduction = chunks,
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

/// Fits the 32 KiB of local memory that every device has.
tuning for_any_gpu() {
  const walk one_step{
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
          .sort = {.group = 256, .item_bytes = 32},
          .bypass_cache_from = max_count,
          .own_fill_from = 0,
          .own_copy_from = 0,
          .own_upload_from = 2 * mib,
          .own_download_from = 16 * mib,
          .transfer_threads = 14,
          .transfer_chunk = 4 * mib};
}

/// Measured on an H100.
tuning for_nvidia() {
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
  chosen.sort = {.group = 256, .item_bytes = 96};
  return chosen;
}

const std::map<std::string, strategy>& strategies() {
  static const std::map<std::string, strategy> by_name{
      {"cpu", strategy::cpu},
      {"gpu", strategy::gpu},
      {"gpu_single_pass", strategy::gpu_single_pass}};
  return by_name;
}

std::map<std::string, std::size_t*> parameters_of(tuning& chosen) {
  std::map<std::string, std::size_t*> all{{"bypass_cache_from", &chosen.bypass_cache_from},
                                          {"own_fill_from", &chosen.own_fill_from},
                                          {"own_copy_from", &chosen.own_copy_from},
                                          {"own_upload_from", &chosen.own_upload_from},
                                          {"own_download_from", &chosen.own_download_from},
                                          {"transfer_threads", &chosen.transfer_threads},
                                          {"transfer_chunk", &chosen.transfer_chunk}};
  for (const auto& [name, walk] : std::map<std::string, walk*>{
           {"fill", &chosen.fill}, {"stream", &chosen.stream}, {"reduction", &chosen.reduction}}) {
    all.insert({{name + ".group", &walk->group},
                {name + ".unroll", &walk->unroll},
                {name + ".least_span", &walk->least_span},
                {name + ".most_span", &walk->most_span},
                {name + ".spans_per_unit", &walk->spans_per_unit}});
  }
  for (const auto& [name, tile] : std::map<std::string, tile*>{
           {"scan", &chosen.scan}, {"select", &chosen.select}, {"sort", &chosen.sort}}) {
    all.insert({{name + ".group", &tile->group}, {name + ".item_bytes", &tile->item_bytes}});
  }
  return all;
}

/// `text` is "auto", or NAME=VALUE pairs joined by '+'. Returns what is wrong with it, or "".
std::string override_parameters(const std::string& text, tuning& chosen) {
  if (text == "auto") return "";
  const auto parameters = parameters_of(chosen);
  for (const std::string& setting : split(text, '+')) {
    const std::vector<std::string> sides = split(setting, '=');
    if (sides.size() != 2 || !parameters.contains(sides[0])) {
      std::string names;
      for (const auto& parameter : parameters) names += " " + parameter.first;
      return "expected NAME=VALUE+NAME=VALUE..., with names among" + names;
    }
    const std::int64_t value = parse_integers("--tuning", sides[1]).front();
    if (value < 1) return sides[0] + " must be at least 1";
    const auto size = static_cast<std::size_t>(value);
    if (sides[0].ends_with(".group") && size % 32 != 0 && !std::has_single_bit(size)) {
      return sides[0] + " must be a power of two or a multiple of 32";
    }
    if (sides[0].ends_with("item_bytes") && size % 16 != 0) {
      return sides[0] + " must be a multiple of 16";
    }
    *parameters.at(sides[0]) = size;
  }
  return "";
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
    return override_parameters(text, scratch);
  };
  forced.hides_default = overrides.hides_default = true;
  return {forced, overrides};
}

}  // namespace

tuning tuning::of(const row& row) {
  const compute::device& info = row.device->info();
  const std::string& forced = row.axis_text("strategy");
  const bool is_nvidia = nvidia::has_independent_threads(info);
  const tuned::strategy strategy = forced != "auto"       ? strategies().at(forced)
                                   : row.device->is_cpu() ? strategy::cpu
                                   : is_nvidia            ? strategy::gpu_single_pass
                                                          : strategy::gpu;
  tuning chosen = strategy == strategy::cpu                            ? for_cpu()
                  : strategy == strategy::gpu_single_pass && is_nvidia ? for_nvidia()
                                                                       : for_any_gpu();
  chosen.strategy = strategy;
  chosen.compute_units = info.compute_units();
  override_parameters(row.axis_text("tuning"), chosen);
  for (std::size_t* group : {&chosen.fill.group, &chosen.stream.group, &chosen.reduction.group,
                             &chosen.scan.group, &chosen.select.group, &chosen.sort.group}) {
    *group = std::clamp<std::size_t>(*group, chosen.has_ptx ? nvidia::warp_size : 1,
                                     std::bit_floor(info.max_work_group_size()));
  }
  return chosen;
}

implementation_options with_tuning(implementation_options options,
                                   std::vector<std::size_t> (*boundary_bytes)(const tuning&)) {
  options.axes = tuning_axes();
  options.role = role::featured;
  options.cannot_run = [](const row& row) {
    const bool can_run = row.axis_text("strategy") != "gpu_single_pass" ||
                         row.device->info().supports_extension("cl_khr_int64_base_atomics");
    return can_run ? "" : "gpu_single_pass needs cl_khr_int64_base_atomics";
  };
  options.boundaries = [boundary_bytes](const row& row) {
    std::vector<std::size_t> sizes = boundary_bytes(tuning::of(row));
    std::erase_if(sizes, [](std::size_t bytes) { return bytes == 0 || bytes > 64 * mib; });
    for (std::size_t& size : sizes) size = std::max<std::size_t>(size / row.type->size, 1);
    return sizes;
  };
  return options;
}

}  // namespace clgauge::tuned
