#include "cases/idle_tuning.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "cases/launch.hpp"
#include "cases/parameters.hpp"
#include "clgauge/opencl_errors.hpp"

namespace clgauge::cases {
namespace {

std::vector<formula> formulas_in(const launch_description& launch) {
  std::vector<formula> all = launch.global;
  all.append_range(launch.local);
  all.append_range(launch.offset);
  for (const define& each : launch.defines) {
    if (const auto* value = std::get_if<formula>(&each.value)) all.push_back(*value);
  }
  for (const argument_description& argument : launch.arguments) {
    if (const auto* local = std::get_if<local_argument>(&argument.form)) {
      all.push_back(local->bytes);
    } else if (const auto* part = std::get_if<data_argument>(&argument.form)) {
      for (const auto& bytes : {part->offset, part->size}) {
        if (bytes) all.push_back(*bytes);
      }
    } else if (const auto* given = std::get_if<value_argument>(&argument.form)) {
      for (const auto& [field, lanes] : given->value.fields) all.append_range(lanes);
    }
  }
  return all;
}

/// PoCL counts a failed build's errors on stderr, and these builds are meant to fail.
class muted_stderr {
 public:
  muted_stderr() {
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, STDERR_FILENO);
    close(nowhere);
  }
  ~muted_stderr() {
    dup2(saved_, STDERR_FILENO);
    close(saved_);
  }
  muted_stderr(const muted_stderr&) = delete;
  muted_stderr& operator=(const muted_stderr&) = delete;

 private:
  int saved_ = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
};

/// Defines the macro as a character that C has no use for. If the program still builds, the macro
/// was never expanded.
bool expands(const description& described, launch_description launch, const std::string& name,
             const parameter_values& parameters, device& device) {
  if (std::ranges::contains(launch.defines, name, &define::name)) return false;
  launch.defines.push_back({name, "@"});
  const muted_stderr muted;
  try {
    device.program(program_for(described, launch, parameters));
    return false;
  } catch (const compute::opencl_error&) {
    return true;
  } catch (const does_not_fit&) {
    return true;
  }
}

}  // namespace

std::vector<std::string> idle_tuning_names(const description& described, const run_description& run,
                                           const row& row) {
  std::vector<formula> used;
  for (const data_description& data : described.data) used.append_range(data.formulas());
  for (const launch_description& launch : run.launches) used.append_range(formulas_in(launch));
  const parameter_values parameters = parameters_of(described, row);
  std::vector<std::string> idle;
  for (const axis_definition& axis : described.tune) {
    const auto names_it = [&](const formula& each) {
      return std::ranges::contains(each.names(), axis.name);
    };
    const auto expands_it = [&](const launch_description& launch) {
      return expands(described, launch, axis.name, parameters, *row.device);
    };
    if (std::ranges::none_of(used, names_it) && std::ranges::none_of(run.launches, expands_it)) {
      idle.push_back(axis.name);
    }
  }
  return idle;
}

}  // namespace clgauge::cases
