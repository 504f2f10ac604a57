#include "ops/tuned/shared/overrides.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <map>

#include "clgauge/opencl_errors.hpp"
#include "support/quantities.hpp"
#include "support/text.hpp"

namespace clgauge::tuned {
namespace {

/// Past what any device takes, and small enough that their product cannot overflow.
constexpr std::size_t most_group_or_unroll = 1 << 20;

const std::map<std::string, span_shape tuning::*> span_families{
    {"fill", &tuning::fill}, {"stream", &tuning::stream}, {"reduction", &tuning::reduction}};
const std::map<std::string, tile_shape tuning::*> tile_families{
    {"scan", &tuning::scan}, {"select", &tuning::select}, {"sort", &tuning::sort}};

std::map<std::string, std::size_t*> parameters_of(tuning& chosen) {
  std::map<std::string, std::size_t*> all{{"bypass_cache_from", &chosen.bypass_cache_from},
                                          {"bucket_keys", &chosen.bucket_keys},
                                          {"sort_groups_per_unit", &chosen.sort_groups_per_unit},
                                          {"own_fill_from", &chosen.own_fill_from},
                                          {"own_copy_from", &chosen.own_copy_from},
                                          {"own_upload_from", &chosen.own_upload_from},
                                          {"own_download_from", &chosen.own_download_from},
                                          {"transfer_threads", &chosen.transfer_threads},
                                          {"transfer_chunk", &chosen.transfer_chunk}};
  for (const auto& [family, member] : span_families) {
    span_shape& shape = chosen.*member;
    all.insert({{family + ".group", &shape.group},
                {family + ".unroll", &shape.unroll},
                {family + ".least_span", &shape.least_span},
                {family + ".most_span", &shape.most_span},
                {family + ".spans_per_unit", &shape.spans_per_unit}});
  }
  for (const auto& [family, member] : tile_families) {
    tile_shape& shape = chosen.*member;
    all.insert({{family + ".group", &shape.group}, {family + ".item_bytes", &shape.item_bytes}});
  }
  return all;
}

bool counts_bytes(const std::string& name) {
  return std::ranges::any_of(std::array{"_bytes", "_span", "_from", "_chunk"},
                             [&](const char* ending) { return name.ends_with(ending); });
}

/// The rule that `value` breaks on every device, or "".
std::string broken_rule(const std::string& name, std::size_t value) {
  if (name.ends_with(".group") && value % 32 != 0 && !std::has_single_bit(value)) {
    return "a power of two or a multiple of 32";
  }
  if ((name.ends_with(".group") || name.ends_with(".unroll") || name == "bucket_keys") &&
      value > most_group_or_unroll) {
    return fmt::format("at most {}", most_group_or_unroll);
  }
  if (name.ends_with(".item_bytes") && value % 16 != 0) return "a multiple of 16";
  if (name == "transfer_chunk" && (value < least_transfer_chunk || !std::has_single_bit(value))) {
    return fmt::format("a power of two, and at least {}", least_transfer_chunk);
  }
  return "";
}

void expect_whole_warps(const tuning& chosen, const std::string& family, std::size_t group) {
  if (group >= chosen.least_group()) return;
  throw does_not_fit(fmt::format("{}.group must be at least a warp, {}, unless --strategy=gpu",
                                 family, chosen.least_group()));
}

void expect_shape_applies(const tuning& chosen, const std::string& family,
                          const span_shape& shape) {
  expect_whole_warps(chosen, family, shape.group);
  const std::size_t step = shape.group * shape.unroll * chosen.vector_bytes;
  const std::size_t shortest = divide_up(shape.least_span, step) * step;
  if (chosen.overridden.contains(family + ".most_span") && shape.most_span < shortest) {
    throw does_not_fit(fmt::format(
        "{0}.most_span is below the {1} bytes that {0}.least_span, group and unroll ask for",
        family, shortest));
  }
  if (chosen.overridden.contains(family + ".spans_per_unit") && shape.most_span <= shortest) {
    throw does_not_fit(fmt::format(
        "{0}.spans_per_unit has no effect unless {0}.most_span is above {1}", family, shortest));
  }
}

void expect_shape_applies(const tuning& chosen, const std::string& family,
                          const tile_shape& shape) {
  expect_whole_warps(chosen, family, shape.group);
  if (chosen.strategy == strategy::cpu && shape.group != 1) {
    throw does_not_fit(fmt::format("the cpu strategy takes only {}.group=1", family));
  }
}

}  // namespace

std::string apply_overrides(const std::string& text, tuning& chosen) {
  if (text == "auto") return "";
  const auto parameters = parameters_of(chosen);
  for (const std::string& setting : split(text, '+')) {
    const std::vector<std::string> sides = split(setting, '=');
    const std::string& name = sides.front();
    if (sides.size() != 2 || !parameters.contains(name)) {
      std::string names;
      for (const auto& parameter : parameters) names += " " + parameter.first;
      return "expected NAME=VALUE+NAME=VALUE..., with names among" + names;
    }
    if (!chosen.overridden.insert(name).second) return name + " is given twice";
    if (sides[1].find("..") != std::string::npos) {
      return fmt::format("{0} takes one value; to compare several, list them: {0}={1}", name,
                         fmt::join(parse_integers("--tuning", sides[1]), "," + name + "="));
    }
    const auto value =
        static_cast<std::size_t>(counts_bytes(name) ? parse_bytes(name, sides[1])
                                                    : parse_positive(name, sides[1], max_count));
    if (const std::string rule = broken_rule(name, value); !rule.empty()) {
      return fmt::format("{} must be {}", name, rule);
    }
    *parameters.at(name) = value;
  }
  return "";
}

void expect_overrides_apply(const tuning& chosen, const std::vector<std::string>& used) {
  const auto is_used = [&](const std::string& name) {
    return std::ranges::count(used, name.substr(0, name.find('.'))) > 0;
  };
  if (!chosen.overridden.empty() && std::ranges::none_of(chosen.overridden, is_used)) {
    throw does_not_fit(fmt::format("--tuning has no effect on this row, which reads only: {}",
                                   fmt::join(used, ", ")));
  }
  const auto check = [&](const auto& families) {
    for (const auto& [family, member] : families) {
      if (is_used(family)) expect_shape_applies(chosen, family, chosen.*member);
    }
  };
  check(span_families);
  check(tile_families);
}

std::size_t& parameter_named(const std::string& name, tuning& chosen) {
  return *parameters_of(chosen).at(name);
}

bool halve_group(tuning& chosen, const std::string& family) {
  const std::string name = family + ".group";
  std::size_t& group = parameter_named(name, chosen);
  if (chosen.overridden.contains(name) || group <= chosen.least_group()) return false;
  group /= 2;
  return true;
}

}  // namespace clgauge::tuned
