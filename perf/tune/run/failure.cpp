#include "tune/run/failure.hpp"

namespace clgauge::tune {
namespace {

bool may_be_the_machines_doing(const model::row_error& error) {
  if (error.status == model::status::crashed) {
    return dynamic_cast<const set_up_error*>(&error) != nullptr ||
           dynamic_cast<const worker::killed_error*>(&error) != nullptr;
  }
  return error.status == model::status::device_error || error.status == model::status::hung;
}

}  // namespace

failure::failure(const model::row_error& error)
    : status(error.status),
      reason(error.what()),
      may_be_bad_luck(may_be_the_machines_doing(error)) {}

void reject(trial& tried, const row_space& space, const failure& cause,
            const std::string& occasion) {
  tried = {.space = tried.space,
           .at = tried.at,
           .status = cause.status,
           .reason = occasion + cause.reason,
           .may_be_bad_luck = cause.may_be_bad_luck,
           .forgiven_failure = tried.forgiven_failure};
  if (tried.status == model::status::wrong && space.may_change_result(tried.at)) {
    tried.status = model::status::left_out;
    tried.reason = "the result depends on the work-group size";
  }
}

void reject_unless_forgiven(trial& tried, const row_space& space, const failure& cause,
                            const std::string& occasion) {
  trial rejected = tried;
  reject(rejected, space, cause, occasion);
  if (has_second_chance(rejected)) {
    tried.forgiven_failure = occasion + cause.reason;
  } else {
    tried = rejected;
  }
}

bool has_second_chance(const trial& tried) {
  return tried.may_be_bad_luck && tried.forgiven_failure.empty();
}

void forgive(trial& tried) {
  // An empty text would leave the chance unused, and the trial would be repeated for ever.
  const std::string reason = tried.reason.empty() ? "no reason was given" : tried.reason;
  tried = {.space = tried.space, .at = tried.at, .forgiven_failure = reason};
}

}  // namespace clgauge::tune
