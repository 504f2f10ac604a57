#include "worker/serve.hpp"

#include <fcntl.h>

#include <cstdio>
#include <optional>

#include "support/clock.hpp"
#include "support/errors.hpp"

namespace clgauge::worker {
namespace {

std::FILE* requests = nullptr;

void send_message(const json& message) {
  if (requests != nullptr) dprintf(channel_descriptor, "%s\n", json_text(message).c_str());
}

std::optional<json> next_request() {
  std::string line;
  for (int next = 0; (next = std::fgetc(requests)) != '\n'; line += static_cast<char>(next)) {
    if (next == EOF) return std::nullopt;
  }
  return json::parse(line);
}

}  // namespace

int serve(const std::function<std::unique_ptr<service>()>& start) {
  requests = fdopen(channel_descriptor, "r");
  if (requests == nullptr) throw usage_error("--worker is for clgauge's own programs to use");
  fcntl(channel_descriptor, F_SETFD, FD_CLOEXEC);  // Drivers start compilers and linkers.
  std::unique_ptr<service> suite;
  try {
    suite = start();
    send_message(suite->hello());
  } catch (const std::exception& error) {
    send_message({{"error", error.what()}});
    return exit_could_not_run;
  }
  while (const std::optional<json> request = next_request()) {
    try {
      send_message(suite->answer(*request));
    } catch (const model::row_error& error) {
      send_message({{"error", error.what()},
                    {"status", error.status},
                    {"wrong_outputs", error.wrong_outputs}});
    } catch (const std::exception& error) {
      send_message({{"error", error.what()}});
    }
  }
  return exit_passed;
}

void report_progress() {
  // A message wakes the supervisor, which may take a core from the timed calls.
  static double last_report = 0;
  if (wall_seconds() - last_report < seconds_between_progress / 2) return;
  last_report = wall_seconds();
  send_message({{"progress", true}});
}

}  // namespace clgauge::worker
