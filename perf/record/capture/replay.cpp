#include "record/capture/replay.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "record/program/environment.hpp"
#include "support/clock.hpp"
#include "support/errors.hpp"
#include "support/statistics.hpp"
#include "support/text.hpp"

namespace clgauge::record {
namespace {

using model::row_error;
using model::status;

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

}  // namespace

std::filesystem::path replaying_suite() {
  std::filesystem::path suite = own_folder() / "perf_suite";
  if (std::filesystem::exists(suite)) return suite;
  throw usage_error(fmt::format("cases are replayed by {}, which is missing; see --profile_only",
                                shell_quote(suite.string())));
}

std::vector<std::string> silenced(std::vector<std::string> command) {
  command.insert(command.begin(), {"/bin/sh", "-c", R"(exec "$0" "$@" >/dev/null 2>&1)"});
  return command;
}

replayer::replayer(const snapshot_entry& snapshot, double timeout_seconds)
    : command_{replaying_suite(), "--device=" + snapshot.target.device},
      timeout_seconds_(timeout_seconds) {
  // --timer=device would refuse placeholders.
  if (snapshot.seconds > longest_placeholder_seconds) command_.emplace_back("--timer=device");
}

/// Each round checks three calls.
double replayer::replay(const case_draft& draft, const effort& limits) const {
  constexpr int least_rounds = 3;
  std::vector<std::string> command = command_;
  command.push_back("--case=" + draft.write().string());
  worker::supervisor suite(silenced(command), timeout_seconds_);
  const worker::hello& listed = suite.hello();
  if (listed.rows.empty()) throw row_error(status::left_out, listed.left_out.at(0).reason);
  std::vector<double> seconds;
  double start = 0;
  for (int round = 0; round < limits.most_rounds; ++round) {
    if (round >= least_rounds && wall_seconds() - start > limits.seconds) break;
    suite.open(listed.rows.front());
    if (round == 0) start = wall_seconds();  // The first has compiled the kernel.
    seconds.push_back(suite.time(/*max_calls=*/3, /*max_seconds=*/0.01).seconds_per_call());
    suite.close();
  }
  return median(seconds);
}

double replayer::settle_checks(case_draft& draft) const {
  // Floats that are added atomically round by the order of the work-items. That order may hold
  // through every replay and change on a busier day, so such results are never taken for exact.
  const bool adds_floats_atomically =
      std::ranges::any_of(std::array{"xchg", "compare_exchange", "atomic_float", "atomic_double",
                                     "atom.global.add.f", "atom.add.f", "red.global.add.f"},
                          [&](const char* word) { return draft.mentions(word); });
  for (case_draft::array& each : draft.arrays) {
    if (adds_floats_atomically && each.elements.is_floating)
      each.check.bound = each.elements.bound_elsewhere;
  }
  std::string difference;
  try {
    // With atomics, the order of the work-items may matter, and change only now and then.
    return replay(draft, draft.mentions("atomic_") || draft.mentions("atom_") ? thorough : usual);
  } catch (const row_error& error) {
    if (error.status != status::wrong) throw;
    difference = error.what();
  }
  std::vector<case_draft::array*> outputs;
  for (case_draft::array& each : draft.arrays) {
    if (each.is_output()) outputs.push_back(&each);
  }
  std::vector<output_check> found;
  for (case_draft::array* output : outputs) {
    for (case_draft::array* other : outputs) other->check = {.is_skipped = true};
    found.push_back(narrowest_check(draft, *output, outputs.size() > 1, difference));
  }
  // Something varies, and none of the further calls has shown what.
  if (std::ranges::none_of(found,
                           [](auto& check) { return check.bound || check.is_in_any_order; })) {
    throw row_error(status::wrong, difference);
  }
  for (std::size_t index = 0; index < outputs.size(); ++index) outputs[index]->check = found[index];
  return replay(draft, thorough);
}

output_check replayer::narrowest_check(case_draft& draft, case_draft::array& output,
                                       bool may_be_exact, const std::string& difference) const {
  std::vector<output_check> checks = looser_checks(output);
  if (may_be_exact) checks.insert(checks.begin(), output_check());
  for (output_check& check : checks) {
    try {
      output.check = check;
      replay(draft, thorough);
      if (check.bound) check.bound = check.bound->times(bound_margin);
      return check;
    } catch (const row_error& error) {
      if (error.status != status::wrong) throw;
    }
  }
  throw row_error(status::wrong, difference);
}

std::string describe_checks(const case_draft& draft) {
  std::vector<std::string> here;
  double relative = 0;
  bool allows_one_step = false;
  for (const case_draft::array& each : draft.arrays) {
    if (each.check.is_in_any_order) here.push_back(each.name + " in any order");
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
    if (each.is_idle_output)
      here.push_back(fmt::format("but no store to {} is checked", each.name));
  }
  return fmt::format("{}{}{}", fmt::join(here, ", "), elsewhere.empty() ? "" : "; elsewhere, ",
                     fmt::join(elsewhere, ", "));
}

}  // namespace clgauge::record
