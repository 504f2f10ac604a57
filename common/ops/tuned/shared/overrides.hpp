#pragma once

// `--tuning`. A row's name shows its overrides, so each must hold exactly or the row must not run.

#include <string>
#include <vector>

#include "ops/tuned/shared/tuning.hpp"

namespace clgauge::tuned {

/// The least `transfer_chunk`.
inline constexpr std::size_t least_transfer_chunk = 512 << 10;

/// `text` is "auto", or NAME=VALUE pairs joined by '+'. Returns what is wrong with it, or "".
std::string apply_overrides(const std::string& text, tuning& chosen);

/// Throws `does_not_fit` if the row would not run as its overrides say. `used` names the parameters
/// that the row reads, where a family such as "scan" stands for all of its parameters.
void expect_overrides_apply(const tuning& chosen, const std::vector<std::string>& used);

/// `name` must be one that `apply_overrides` takes.
std::size_t& parameter_named(const std::string& name, tuning& chosen);

/// Halves the work-groups of `family`. False if they are overridden, or as small as can be.
bool halve_group(tuning& chosen, const std::string& family);

}  // namespace clgauge::tuned
