#include "worker/supervisor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "support/errors.hpp"

namespace clgauge::worker {
namespace {

using model::row_error;
using model::status;

row_error not_a_suite() {
  return {status::crashed, "the process does not answer as a clgauge suite does"};
}

template <class Value>
Value value_at(const json& answer, const char* key) try {
  return (key == nullptr ? answer : answer.at(key)).get<Value>();
} catch (const json::exception&) {
  throw not_a_suite();
}

opened_row opened_row_in(const json& answer) {
  opened_row opened{value_at<double>(answer, "bytes")};
  if (answer.contains("source_hash")) {
    opened.source_hash = value_at<std::string>(answer, "source_hash");
  }
  if (answer.contains("arrays")) {
    opened.arrays = value_at<std::vector<model::array_info>>(answer, "arrays");
  }
  return opened;
}

void expect_time(const model::sample& sample) {
  if (sample.calls > 0 && sample.seconds > 0) return;
  throw row_error(status::wrong, "the process measured no time");
}

}  // namespace

void opened_row::describe(model::result& result) const {
  result.row.bytes = bytes;
  result.source_hash = source_hash;
  result.arrays = arrays;
}

supervisor::supervisor(std::vector<std::string> command, double timeout_seconds)
    : command_(std::move(command)), timeout_seconds_(timeout_seconds) {
  command_.emplace_back(worker_flag);
  try {
    process_ = std::make_unique<child_process>(command_);
    hello_ = std::make_shared<worker::hello>(receive_hello());
  } catch (const row_error& error) {
    const bool is_lost = error.status == status::crashed || error.status == status::hung;
    throw usage_error((is_lost ? "while looking for the device, " : "") +
                      std::string(error.what()));
  }
}

supervisor supervisor::another() const {
  supervisor other;
  other.command_ = command_;
  other.timeout_seconds_ = timeout_seconds_;
  other.hello_ = hello_;
  return other;
}

void supervisor::launch_worker() try {
  if (process_) return;
  process_ = std::make_unique<child_process>(command_);
  is_hello_due_ = true;
} catch (const usage_error& error) {
  launch_error_ = error.what();
}

hello supervisor::receive_hello() {
  is_hello_due_ = false;
  const json first = receive(0);
  const int spoken = value_at<int>(first, "protocol");
  if (spoken != protocol_version) {
    throw usage_error(fmt::format("the suite speaks worker protocol {}, and this program {}",
                                  spoken, protocol_version));
  }
  return value_at<worker::hello>(first, nullptr);
}

// Once a GPU is lost, the default device of a fresh process is the CPU.
void supervisor::check_replacement() try {
  json context = receive_hello().context;
  for (const auto& [key, value] : hello_->context.items()) {
    if (context[key] == value) continue;
    throw usage_error(fmt::format("not run, since {} has changed from {} to {} during this run",
                                  key, json_text(value), json_text(context[key])));
  }
} catch (const usage_error& error) {
  throw row_error(status::device_error, error.what());
}

void supervisor::await_worker() try {
  launch_worker();
  if (!process_) throw row_error(status::device_error, launch_error_);
  if (is_hello_due_) check_replacement();
} catch (const row_error&) {
  stop_worker();
  throw;
}

void supervisor::with_patience(std::function<double()> patience,
                               const std::function<void()>& requests) try {
  patience_ = std::move(patience);
  requests();
  patience_ = nullptr;
} catch (...) {
  patience_ = nullptr;
  throw;
}

json supervisor::receive(double expected_seconds) {
  const auto timeout = [&] {
    const double usual = expected_seconds + timeout_seconds_;
    return patience_ ? std::min(usual, patience_()) : usual;
  };
  for (;;) {
    json message = json::parse(process_->receive_line(timeout), nullptr,
                               /*allow_exceptions=*/false);
    if (!message.is_object()) throw not_a_suite();
    if (message.contains("error")) {
      throw row_error(message.value("status", status::device_error),
                      value_at<std::string>(message, "error"),
                      message.value("wrong_outputs", std::vector<model::wrong_output>()));
    }
    if (!message.contains("progress")) return message;
  }
}

json supervisor::ask(const json& request, double expected_seconds) try {
  await_worker();
  process_->send_line(json_text(request));
  json answer = receive(expected_seconds);
  if (answer.contains("replace_worker")) stop_worker();
  return answer;
} catch (const row_error& error) {
  if (error.status != status::left_out) stop_worker();
  throw;
}

opened_row supervisor::open(const model::row_description& row) {
  return opened_row_in(ask({{"do", "open"}, {"row", row.name}, {"description", row}}));
}

model::sample supervisor::time(std::uint64_t max_calls, double max_seconds, bool poisons) {
  json request{{"do", "time"}, {"calls", max_calls}, {"seconds", max_seconds}};
  if (poisons) request["poisons"] = true;
  auto sample = value_at<model::sample>(ask(request, max_seconds), nullptr);
  expect_time(sample);
  return sample;
}

void supervisor::close(bool checks_unseen_inputs) {
  ask({{"do", "close"}, {"checks_unseen_inputs", checks_unseen_inputs}});
}

std::optional<json> supervisor::ask_if_known(const json& request) try {
  return ask(request);
} catch (const row_error& error) {
  const std::string_view cause = error.what();
  if (cause.starts_with(unknown_request) || cause.starts_with(no_open_row)) return std::nullopt;
  throw;
}

bool supervisor::verify(const model::row_description& row) {
  return ask_if_known({{"do", "verify"}, {"description", row}}).has_value();
}

model::sanitizer_report supervisor::sanitize(json subject) try {
  subject["do"] = "sanitize";
  const std::optional<json> answer = ask_if_known(subject);
  if (!answer) return {.not_sanitized = {"the suite is from before the sanitizer"}};
  return value_at<model::sanitizer_report>(*answer, "sanitizer");
} catch (const row_error& error) {
  if (error.status == status::wrong) throw;
  return {.not_sanitized = {std::string("with the instrumented kernels, ") + error.what()}};
}

std::vector<std::string> supervisor::idle_names(const model::row_description& row) try {
  return value_at<std::vector<std::string>>(ask({{"do", "idle_names"}, {"description", row}}),
                                            "names");
} catch (const row_error&) {
  return {};
}

void supervisor::note_skipped_checks(json& context) try {
  const auto text = value_at<std::string>(ask({{"do", "skipped_checks"}}), skipped_checks_key);
  if (!text.empty()) context[skipped_checks_key] = text;
} catch (const row_error& error) {
  // Each older release words its refusal of this request differently, but none dies of it.
  if (error.status == status::device_error) return;
  context[skipped_checks_key] = std::string("it is not known which, since ") + error.what();
}

model::result supervisor::benchmark(const model::row_description& row, int repetitions,
                                    bool warms_up) try {
  const json answer = ask({{"do", "benchmark"},
                           {"description", row},
                           {"repetitions", repetitions},
                           {"warms_up", warms_up}},
                          seconds_between_progress);
  model::result result{row};
  opened_row_in(answer).describe(result);
  result.kernels = value_at<std::vector<model::kernel_info>>(answer, "kernels");
  result.samples = value_at<std::vector<model::sample>>(answer, "samples");
  std::ranges::for_each(result.samples, expect_time);
  return result;
} catch (const row_error& error) {
  model::result failed{row};
  failed.end_with(error);
  return failed;
}

model::peaks supervisor::measure_peaks(const model::needed_peaks& needed) try {
  const json request{{"do", "peaks"}, {"link", needed.link}, {"float64", needed.float64}};
  return value_at<model::peaks>(ask(request), nullptr);
} catch (const row_error& error) {
  return {.error = error.what()};
}

std::vector<std::string> this_program_with(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), std::filesystem::read_symlink("/proc/self/exe"));
  return arguments;
}

}  // namespace clgauge::worker
