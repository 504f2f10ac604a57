#include "tune/run/rejection.hpp"

#include "comparison/blame.hpp"

namespace clgauge::tune {

void reject(trial& tried, const row_space& space, const model::row_error& cause,
            const std::string& occasion) {
  tried = {.space = tried.space,
           .at = tried.at,
           .status = cause.status,
           .reason = occasion + cause.what(),
           .may_be_bad_luck = comparison::may_be_chance(cause),
           .forgiven_failure = tried.forgiven_failure,
           .wrong_outputs = cause.wrong_outputs};
  if (tried.status == model::status::wrong && space.may_change_result(tried.at)) {
    tried.status = model::status::left_out;
    tried.reason = "the result depends on the work-group size";
  }
}

void reject_unless_forgiven(trial& tried, const row_space& space, const model::row_error& cause,
                            const std::string& occasion) {
  trial rejected = tried;
  reject(rejected, space, cause, occasion);
  if (has_second_chance(rejected)) {
    tried.forgiven_failure = occasion + cause.what();
  } else {
    tried = rejected;
  }
}

bool has_second_chance(const trial& tried) {
  const int failures = tried.forgiven_failure.empty() ? 1 : 2;
  return failures < failures_to_give_up(comparison::part::contender, tried.may_be_bad_luck);
}

void forgive(trial& tried) {
  // An empty text would leave the chance unused, and the trial would be repeated for ever.
  const std::string reason = tried.reason.empty() ? "no reason was given" : tried.reason;
  tried = {.space = tried.space, .at = tried.at, .forgiven_failure = reason};
}

}  // namespace clgauge::tune
