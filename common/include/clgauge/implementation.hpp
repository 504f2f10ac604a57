#pragma once

#include <concepts>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "clgauge/memory.hpp"
#include "clgauge/row.hpp"

namespace clgauge {

/// The summary gives each speed as a multiple of the `baseline`'s, and compares the `featured`
/// implementation with the fastest `peer`. A `context` implementation is only shown.
enum class role { peer, baseline, featured, context };

/// What an implementation returns: the work to time. Any callable converts to one.
struct call {
  call() = default;

  template <std::invocable Work>
  call(Work work) : timed(std::move(work)) {}

  std::function<void()> timed;

  /// Untimed, before each call. It needs `implementation_options::one_at_a_time`.
  std::function<void()> before;

  /// Untimed, once the outputs are poisoned: spoils any other place where a result lingers.
  std::function<void()> poison;

  /// Untimed, before each check: brings a result that lives elsewhere into the outputs.
  std::function<void()> collect;

  /// Untimed, after each repetition: figures of the implementation's own, by name, for the results.
  std::function<std::map<std::string, double>()> counters;
};

/// Three names imply some of these; see `with_implied_options`.
struct implementation_options {
  std::vector<axis_definition> axes{};

  /// Why a row is left out, or "".
  std::function<std::string(const row&)> cannot_run{};

  /// Sizes at which its code takes another path, such as a tile's. The tests try those around them.
  std::function<std::vector<std::size_t>(const row&)> boundaries{};

  std::optional<placement> memory{};
  std::optional<std::size_t> max_elements{};

  /// The memory that it allocates itself, as a multiple of its largest argument.
  double scratch = 0;

  /// The host does part of the job, so the device's timestamps would give a false time.
  bool works_on_host = false;

  /// Calls cannot be queued back to back.
  bool one_at_a_time = false;

  /// What the summary compares it with; by default, `peer`.
  std::optional<clgauge::role> role{};

  /// Conditions on its own and the operation's integer axes, such as "tile * tile <= 1024". A row
  /// that breaks one is left out.
  std::vector<std::string> where{};

  /// Its untimed preparation converts the inputs, or captures a value that depends on them. So it
  /// runs again for the check on new inputs, which the old call would fail.
  bool prepares_from_inputs = false;
};

/// The shorthand of CLGAUGE_IMPLEMENTATION, for options that are not given: `std` runs on the host,
/// `pinned` has page-locked host memory, and `boost` is the baseline and takes counts below 2^31.
/// Nothing else in the harness looks at an implementation's name.
implementation_options with_implied_options(const std::string& name,
                                            implementation_options options);

}  // namespace clgauge
