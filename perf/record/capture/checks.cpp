#include "record/capture/checks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace clgauge::record {
namespace {

using model::row_error;

/// A bound is kept this many times wider than it was tried, or a rarer error would fail the row.
constexpr double bound_margin = 10;

/// Narrowest first.
std::vector<output_check> looser_checks(const case_draft::array& output) {
  std::vector<output_check> checks;
  const element_description& elements = output.elements;
  if (elements.is_floating && elements.bound_elsewhere) {
    for (const double part : {0.1, 1.0}) {
      checks.push_back({elements.bound_elsewhere->times(part / bound_margin)});
    }
  }
  // The pixels of an image do not change places.
  if (!elements.image_keys.empty()) return checks;
  for (const char* type : {"ulong", "uint"}) {
    if (elements.is_untyped && output.memory->bytes % opencl_type_named(type)->size == 0) {
      checks.push_back({.is_in_any_order = true, .type = type});
    }
  }
  // Any order of plain bytes would let most wrong results through.
  if (!elements.is_untyped) checks.push_back({.is_in_any_order = true});
  return checks;
}

output_check narrowest_check(case_draft& draft, case_draft::array& output, bool may_be_exact,
                             replayer& suite, const replay_effort& effort,
                             const row_error& mismatch) {
  std::vector<output_check> checks = looser_checks(output);
  if (may_be_exact) checks.insert(checks.begin(), output_check());
  for (output_check& check : checks) {
    try {
      output.check = check;
      suite.replay(draft, effort);
      if (check.bound) check.bound = check.bound->times(bound_margin);
      return check;
    } catch (const row_error& error) {
      if (error.status != model::status::wrong) throw;
    }
  }
  throw row_error(mismatch);
}

std::uint64_t compared_elements(const case_draft::array& output) {
  const std::string& type = output.check.type;
  return output.memory->bytes /
         (type.empty() ? output.elements.size : opencl_type_named(type)->size);
}

/// Leaves `follower` as it was unless the replays pass.
bool try_to_pair(case_draft& draft, const case_draft::array& leader, case_draft::array& follower,
                 replayer& suite, const replay_effort& effort) {
  constexpr std::uint64_t most_elements_each = 256;
  const std::uint64_t each = compared_elements(follower) / compared_elements(leader);
  if (each * compared_elements(leader) != compared_elements(follower) ||
      each > most_elements_each) {
    return false;
  }
  const output_check alone = follower.check;
  follower.check = {.type = alone.type, .same_order_as = leader.name, .elements_each = each};
  try {
    suite.replay(draft, effort);
    return true;
  } catch (const row_error&) {
    follower.check = alone;
    return false;
  }
}

/// Ties outputs in any order to each other, where their elements only ever move together.
void pair_outputs(case_draft& draft, replayer& suite, const replay_effort& effort) {
  std::vector<case_draft::array*> unordered;
  for (case_draft::array& each : draft.arrays) {
    if (each.check.is_in_any_order) unordered.push_back(&each);
  }
  // A key may have several values, so the output with the fewest elements leads.
  std::ranges::stable_sort(unordered, {}, [](auto* each) { return compared_elements(*each); });
  std::vector<const case_draft::array*> leaders;
  for (case_draft::array* output : unordered) {
    const auto leads = [&](auto* leader) {
      return try_to_pair(draft, *leader, *output, suite, effort);
    };
    if (std::ranges::none_of(leaders, leads)) leaders.push_back(output);
  }
}

/// Tries each output's checks with `effort`, and then all that it has found together, thoroughly.
void search_checks(case_draft& draft, replayer& suite, const replay_effort& effort,
                   const row_error& mismatch) {
  std::vector<case_draft::array*> outputs;
  for (case_draft::array& each : draft.arrays) {
    if (each.is_output()) outputs.push_back(&each);
  }
  std::vector<output_check> found;
  for (case_draft::array* output : outputs) {
    for (case_draft::array* other : outputs) other->check = {.is_skipped = true};
    found.push_back(narrowest_check(draft, *output, outputs.size() > 1, suite, effort, mismatch));
  }
  // Something varies, and none of the further calls has shown what.
  if (std::ranges::none_of(found,
                           [](auto& check) { return check.bound || check.is_in_any_order; })) {
    throw row_error(mismatch);
  }
  for (std::size_t index = 0; index < outputs.size(); ++index) outputs[index]->check = found[index];
  pair_outputs(draft, suite, effort);
  suite.replay(draft, replayer::thorough);
}

/// For a draft that has failed with `mismatch`. A brief search misses an output that seldom varies.
void loosen_checks(case_draft& draft, replayer& suite, const row_error& mismatch) try {
  search_checks(draft, suite, replayer::brief, mismatch);
} catch (const row_error& error) {
  if (!is_mismatch(error)) throw;
  search_checks(draft, suite, replayer::thorough, mismatch);
}

}  // namespace

void settle_checks(case_draft& draft, replayer& suite) {
  // Floats that are added atomically round by the order of the work-items. That order may hold
  // through every replay and change on a busier day, so such results are never taken for exact.
  const bool adds_floats_atomically =
      draft.reaches({"xchg", "compare_exchange", "atomic_float", "atomic_double",
                     "atom.global.add.f", "atom.add.f", "red.global.add.f"});
  for (case_draft::array& each : draft.arrays) {
    if (adds_floats_atomically && each.is_output() && each.elements.is_floating)
      each.check.bound = each.elements.bound_elsewhere;
  }
  const std::vector<case_draft::array> first = draft.arrays;
  try {
    // With atomics, the order of the work-items may matter, and change only now and then.
    suite.replay(draft, draft.uses_atomics() ? replayer::thorough : replayer::usual);
  } catch (const row_error& error) {
    if (!is_mismatch(error)) throw;
    try {
      loosen_checks(draft, suite, error);
    } catch (const row_error&) {
      draft.arrays = first;
      throw;
    }
  }
}

std::string describe_checks(const case_draft& draft) {
  std::vector<std::string> here;
  double relative = 0;
  bool allows_one_step = false;
  for (const case_draft::array& each : draft.arrays) {
    if (!each.is_output()) continue;
    if (each.check.is_in_any_order) here.push_back(each.name + " in any order");
    if (!each.check.same_order_as.empty()) {
      here.push_back(each.name + " in the order of " + each.check.same_order_as);
    }
    if (const auto& bound = each.check.bound) {
      here.push_back(fmt::format("{} within {:.3g}", each.name, bound->relative));
    }
    if (const auto& bound = each.elements.bound_elsewhere; bound && each.check.type.empty()) {
      relative = std::max(relative, bound->relative);
      allows_one_step |= bound->relative == 0;
    }
  }
  std::vector<std::string> elsewhere;
  if (relative > 0) elsewhere.push_back(fmt::format("floats within {:.3g}", relative));
  if (allows_one_step) elsewhere.emplace_back("pixels within 1");
  if (here.empty()) here.emplace_back("exact");
  for (const case_draft::array& each : draft.arrays) {
    if (each.is_idle_output && !each.is_poisoned())
      here.push_back(fmt::format("but no store to {} is checked", each.name));
    if (each.starts_as_zeros)
      here.push_back(fmt::format("but {} starts as zeros, so a lost store of 0 passes", each.name));
  }
  return fmt::format("{}{}{}", fmt::join(here, ", "), elsewhere.empty() ? "" : "; elsewhere, ",
                     fmt::join(elsewhere, ", "));
}

}  // namespace clgauge::record
