#include "worker/client.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/errors.hpp"

namespace clgauge::worker {
namespace {

constexpr const char* nonsense = "the process does not answer as a clgauge suite does";

std::vector<std::string> as_worker(std::vector<std::string> command) {
  command.emplace_back(worker_flag);
  return command;
}

template <class Message>
Message decode(const nlohmann::json& answer) try {
  return answer.get<Message>();
} catch (const nlohmann::json::exception&) {
  throw lost(model::status::crashed, nonsense);
}

}  // namespace

client::client(std::vector<std::string> command, double timeout_seconds)
    : process_(as_worker(std::move(command))), timeout_seconds_(timeout_seconds) {
  const nlohmann::json answer = receive(0);
  if (answer.contains("error")) throw usage_error(decode<std::string>(answer["error"]));
  const int spoken = decode<int>(answer.value("protocol", nlohmann::json()));
  if (spoken != protocol_version) {
    throw usage_error(fmt::format("the suite speaks worker protocol {}, and this program {}",
                                  spoken, protocol_version));
  }
  hello_ = decode<greeting>(answer);
}

void client::expect_same_context(const greeting& first) const {
  for (const auto& [key, value] : first.context.items()) {
    const nlohmann::json now = hello_.context.value(key, nlohmann::json());
    if (now == value) continue;
    throw row_failure(fmt::format("not run, since {} has changed from {} to {} during this run",
                                  key, to_line(value), to_line(now)));
  }
}

double client::open(const std::string& row_name) {
  const nlohmann::json bytes = ask({{"do", "open"}, {"row", row_name}})["bytes"];
  return bytes.is_number() ? bytes.get<double>() : 0;
}

burst client::time(std::uint64_t max_calls, double max_seconds) try {
  const auto timed = decode<burst>(
      ask({{"do", "time"}, {"calls", max_calls}, {"seconds", max_seconds}}, max_seconds));
  if (timed.calls == 0 || !(timed.seconds > 0))
    throw lost(model::status::crashed, "the process measured no time");
  return timed;
} catch (const lost& error) {
  throw row_failure(error.what());
}

void client::close() { ask({{"do", "close"}}); }

nlohmann::json client::receive(double expected_seconds) {
  auto answer = nlohmann::json::parse(process_.receive_line(expected_seconds + timeout_seconds_),
                                      nullptr, /*allow_exceptions=*/false);
  if (!answer.is_object()) throw lost(model::status::crashed, nonsense);
  return answer;
}

nlohmann::json client::ask(const nlohmann::json& request, double expected_seconds) try {
  process_.send_line(to_line(request));
  nlohmann::json answer = receive(expected_seconds);
  if (answer.contains("error")) throw row_failure(decode<std::string>(answer["error"]));
  return answer;
} catch (const lost& error) {
  throw row_failure(error.what());
}

}  // namespace clgauge::worker
