#include "record/capture/replay.hpp"

#include <fmt/format.h>

#include "record/program/environment.hpp"
#include "record/shared/whole_file.hpp"
#include "support/clock.hpp"
#include "support/errors.hpp"
#include "support/statistics.hpp"
#include "support/text.hpp"

namespace clgauge::record {

using model::row_error;
using model::status;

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

worker::supervisor suite_for(const std::filesystem::path& case_file,
                             const std::string& device_choice, double timeout_seconds,
                             const std::vector<std::string>& flags) {
  std::vector<std::string> command{replaying_suite(), "--device=" + device_choice,
                                   "--case=" + case_file.string()};
  command.append_range(flags);
  worker::supervisor suite(silenced(command), timeout_seconds);
  const worker::hello& listed = suite.hello();
  if (listed.rows.empty()) throw row_error(status::left_out, listed.left_out.at(0).reason);
  return suite;
}

bool is_mismatch(const row_error& error) {
  const std::string_view message = error.what();
  return error.status == status::wrong &&
         (message.contains(" is wrong: ") || message.contains(" was changed: "));
}

replayer::replayer(const snapshot_entry& snapshot, const std::string& device_choice,
                   double timeout_seconds)
    : device_choice_(device_choice), timeout_seconds_(timeout_seconds) {
  // --timer=device would refuse placeholders.
  if (snapshot.seconds > longest_placeholder_seconds) flags_.emplace_back("--timer=device");
}

worker::supervisor replayer::open(const case_draft& draft, double timeout_seconds,
                                  const std::vector<std::string>& flags) const {
  std::vector<std::string> all_flags = flags_;
  all_flags.append_range(flags);
  const std::filesystem::path file = draft.write();
  try {
    worker::supervisor suite = suite_for(file, device_choice_, timeout_seconds, all_flags);
    suite.open(suite.hello().rows.front());
    return suite;
  } catch (const usage_error& error) {
    throw row_error(status::device_error, error.what());
  }
}

// Each round checks three calls.
void replayer::replay(const case_draft& draft, const effort& limits, double timeout_seconds) {
  const double start = wall_seconds();
  worker::supervisor suite = open(draft, timeout_seconds);
  const double opened = wall_seconds();
  std::vector<double> seconds;
  for (int round = 0; round < limits.most_rounds; ++round) {
    if (round >= limits.least_rounds && wall_seconds() - opened > limits.seconds) break;
    if (round > 0) suite.open(suite.hello().rows.front());
    seconds.push_back(suite.time(/*max_calls=*/3, /*max_seconds=*/0.01).seconds_per_call());
    suite.close();
  }
  seconds_per_call_ = median(seconds);
  seconds_to_open_ = std::max(seconds_to_open_, opened - start);
}

double replayer::timeout_on_poison() const {
  if (seconds_to_open_ == 0) return timeout_seconds_;
  return std::min(timeout_seconds_, 5 + 10 * seconds_to_open_);
}

bool replayer::passes_on_poison(const case_draft& draft) try {
  replay(draft, brief, timeout_on_poison());
  return true;
} catch (const row_error&) {
  return false;
}

std::optional<std::string> replayer::bytes_left_in(const case_draft& draft,
                                                   const case_draft::array& output) const {
  namespace fs = std::filesystem;
  const fs::path dump = draft.folder().unfinished() / "dump";
  fs::remove_all(dump);
  try {
    open(draft, timeout_on_poison(), {"--dump=" + dump.string()});
    return content_of(draft.folder().store() / output.memory->after);
  } catch (const row_error& error) {
    if (!is_mismatch(error)) return std::nullopt;
  }
  std::error_code is_missing;
  for (const fs::path& row : fs::directory_iterator(dump, is_missing)) {
    // The elements are the end of a .npy file.
    const std::string file = read_file(row / (output.name + "-output.npy")).value_or("");
    if (file.size() > output.memory->bytes) return file.substr(file.size() - output.memory->bytes);
  }
  return std::nullopt;
}

}  // namespace clgauge::record
