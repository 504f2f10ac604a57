#include "record/capture/second_opinion.hpp"

#include <fmt/format.h>

#include "record/capture/launch_choice.hpp"
#include "record/capture/replay_service.hpp"
#include "record/capture/suite.hpp"
#include "support/errors.hpp"
#include "worker/interrupt.hpp"

namespace clgauge::record {
namespace {

second_opinion opinion_on(const kept_case& saved, const device_identity& recorded,
                          const std::filesystem::path& folder, const std::string& choice,
                          double timeout_seconds) try {
  using enum second_opinion::verdict;
  // Without a replay on its own device, its outputs may lack their types and tolerances.
  if (!saved.unconfirmed.empty()) return {not_compared, saved.unconfirmed};
  worker::supervisor suite = suite_for(folder / saved.file, choice, timeout_seconds);
  const json& context = suite.hello().context;
  if (context.at("device") == recorded.name && context.at("driver") == recorded.driver) {
    return {not_compared, "it was recorded on that very device and driver"};
  }
  const model::row_description& row = suite.hello().rows.front();
  try {
    suite.open(row);
    return {agrees};
  } catch (const model::row_error& error) {
    if (error.status != model::status::wrong) throw;
    // A marked case fails even where its results match.
    const std::string& mark = saved.fault;
    if (!mark.empty() && std::string_view(error.what()).contains(mark)) throw;
    // On this device, since the other's compiler is under suspicion.
    return {differs, is_mismatch(error) ? error.what() : one_line(error.what()),
            suite.sanitize({{"description", row}, {"checks_outputs", false}})};
  }
} catch (const worker::interrupted&) {
  return {second_opinion::verdict::not_compared, "its replay was interrupted"};
} catch (const std::runtime_error& error) {
  return {second_opinion::verdict::not_compared, one_line(error.what())};
}

}  // namespace

std::string describe_device(const std::string& choice, double timeout_seconds) try {
  const worker::supervisor suite(
      silenced({suite_program(), "--device=" + choice, "--benchmark_filter=^fill/"}),
      timeout_seconds);
  const json& context = suite.hello().context;
  return fmt::format("{} (driver {})", context.value("device", ""), context.value("driver", ""));
} catch (const usage_error& error) {
  throw usage_error(fmt::format("--reference_device: {}", error.what()));
}

second_opinion ask_other_device(const kernel_profile& kernel, const std::filesystem::path& folder,
                                const std::string& choice, double timeout_seconds) {
  using enum second_opinion::verdict;
  if (!kernel.saved) return {not_compared, "it has no case: " + kernel.why_no_case};
  second_opinion worst{agrees};
  for (const kept_case* saved : kernel.saved->all()) {
    second_opinion own =
        opinion_on(*saved, launch_for_case(kernel).target, folder, choice, timeout_seconds);
    if (saved != &*kernel.saved) own.detail.insert(0, "in " + saved->file + ", ");
    if (own.is == differs) return own;
    if (own.is == not_compared && worst.is == agrees) worst = own;
  }
  return worst;
}

}  // namespace clgauge::record
