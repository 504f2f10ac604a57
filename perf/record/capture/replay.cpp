#include "record/capture/replay.hpp"

#include "record/capture/suite.hpp"
#include "record/shared/whole_file.hpp"

namespace clgauge::record {
namespace {

constexpr double least_seconds_on_poison = 5;
constexpr double least_seconds_to_instrument = 30;

}  // namespace

replayer::replayer(const device_identity& device, double timeout_seconds)
    : worker_(silenced(worker::this_program_with({json_text(device)})), timeout_seconds) {}

void replayer::turn_to_next_launch() {
  if (std::exchange(has_launched_, false) && worker_.hello().context.at("is_cpu"))
    worker_.stop_worker();
  seconds_to_open_ = 0;
}

json replayer::ask_about(const case_draft& draft, json request) {
  request["case"] = std::vector(std::from_range, draft.write().native());
  has_launched_ |= request["do"] != "signature";
  json answer = worker_.ask(request);
  if (answer.contains("mismatch"))
    throw model::row_error(model::status::wrong, answer["mismatch"].get<std::string>());
  return answer;
}

kernel_signature replayer::signature_of(const case_draft& draft) {
  return ask_about(draft, {{"do", "signature"}});
}

void replayer::replay(const case_draft& draft, const replay_effort& effort) {
  // The device's timer would refuse placeholders.
  const bool has_clock = draft.snapshot().seconds > longest_placeholder_seconds;
  const json answer = ask_about(draft, {{"do", "replay"},
                                        {"effort", effort},
                                        {"timer", has_clock ? "device" : model::default_timer}});
  seconds_per_call_ = answer.at("seconds_per_call");
  seconds_to_open_ = std::max<double>(seconds_to_open_, answer.at("seconds_to_open"));
}

void replayer::impatiently(double least_seconds, const std::function<void()>& requests) {
  worker_.await_worker();
  const double seconds =
      seconds_to_open_ == 0 ? worker_.timeout_seconds() : least_seconds + 10 * seconds_to_open_;
  worker_.with_patience([=] { return seconds; }, requests);
}

bool replayer::passes_on_poison(const case_draft& draft) try {
  impatiently(least_seconds_on_poison, [&] { replay(draft, brief); });
  return true;
} catch (const model::row_error&) {
  return false;
}

std::optional<std::string> replayer::bytes_left_in(const case_draft& draft,
                                                   const case_draft::array& output) try {
  impatiently(least_seconds_on_poison,
              [&] { ask_about(draft, {{"do", "output"}, {"array", output.name}}); });
  const std::filesystem::path file = output_file_of(draft.path());
  std::string bytes = content_of(file);
  std::filesystem::remove(file);
  return bytes;
} catch (const model::row_error&) {
  return std::nullopt;
}

launch_path replayer::path_of(const case_draft& draft) {
  launch_path path;
  impatiently(least_seconds_to_instrument, [&] { path = ask_about(draft, {{"do", "path"}}); });
  return path;
}

}  // namespace clgauge::record
