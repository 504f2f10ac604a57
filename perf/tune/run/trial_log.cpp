#include "tune/run/trial_log.hpp"

#include <fmt/format.h>

#include <cstring>
#include <fstream>
#include <utility>

#include "support/cache.hpp"
#include "support/text.hpp"
#include "worker/progress_line.hpp"

namespace clgauge::tune {
namespace {

/// The values that are searched are no part of it, so a run with further values resumes too.
std::string file_name(const worker::tuning_space& space, const json& context) {
  const model::row_description& row = space.start;
  return stable_hash({json_text(context), row.problem, row.implementation, space.fingerprint}) +
         ".jsonl";
}

/// Empty for a line that a killed run cut short, and for a configuration outside today's space.
std::optional<trial> read_trial(const std::string& line, const row_space& space) try {
  const json entry = json::parse(line);
  const std::optional<point> at = space.point_with(entry.at("tuning"));
  if (!at || entry.at("name") != space.row_at(*at).name) return std::nullopt;
  trial read{0,
             *at,
             entry.at("status"),
             entry.at("reason"),
             entry.at("samples"),
             {entry.at("bytes"), entry.at("source_hash")}};
  read.opened.arrays = entry.value("arrays", read.opened.arrays);
  read.wrong_outputs = entry.value("wrong_outputs", read.wrong_outputs);
  read.sanitizer = entry.value("sanitizer", read.sanitizer);
  read.is_confirmed = entry.value("confirmed", false) && read.sanitizer.not_sanitized.empty();
  read.may_be_bad_luck = entry.value("may_be_bad_luck", false);
  // The machine may have recovered since, so each run gives a rejected trial a new second chance.
  if (read.is_verified()) read.forgiven_failure = entry.value("forgiven_failure", "");
  const bool has_time = read.seconds() > 0 && read.seconds() < forever;
  return has_time == read.is_verified() ? std::optional(read) : std::nullopt;
} catch (const json::exception&) {
  return std::nullopt;
}

}  // namespace

trial_log::trial_log(contest& resumed, const json& context, bool restarts) : contest_(resumed) {
  if (cache_folder().empty()) return;
  const std::filesystem::path folder = cache_folder() / "tune";
  std::error_code ignored;  // `add` reports it.
  std::filesystem::create_directories(folder, ignored);
  for (const row_space& space : resumed.spaces) {
    paths_.push_back(folder / file_name(space.described(), context));
    if (restarts) std::filesystem::remove(paths_.back(), ignored);
    std::map<point, trial> latest;
    std::ifstream file(paths_.back());
    for (std::string line; !restarts && std::getline(file, line);) {
      if (const auto read = read_trial(line, space)) latest.insert_or_assign(read->at, *read);
    }
    for (auto& [at, read] : latest) {
      read.space = paths_.size() - 1;
      resumed.trials.push_back(std::move(read));
    }
  }
  resumed.resumed_trials = resumed.trials.size();
}

void trial_log::add(const trial& tried) {
  if (paths_.empty()) return;
  const json entry{{"name", contest_.row_of(tried).name},
                   {"tuning", contest_.spaces[tried.space].values_at(tried.at)},
                   {"status", tried.status},
                   {"reason", tried.reason},
                   {"samples", tried.samples},
                   {"bytes", tried.opened.bytes},
                   {"source_hash", tried.opened.source_hash},
                   {"arrays", tried.opened.arrays},
                   {"wrong_outputs", tried.wrong_outputs},
                   {"sanitizer", tried.sanitizer},
                   {"confirmed", tried.is_confirmed},
                   {"may_be_bad_luck", tried.may_be_bad_luck},
                   {"forgiven_failure", tried.forgiven_failure}};
  std::ofstream file(paths_[tried.space], std::ios::app);
  // The line break comes first, which also ends a line that was cut short.
  if (file << "\n" + json_text(entry) << std::flush || std::exchange(has_warned_, true)) return;
  const std::string cause = std::strerror(errno);
  worker::show_progress("");
  print_error("perf_tune", fmt::format("a later run cannot resume this one: cannot write {}: {}",
                                       shell_quote(paths_[tried.space].string()), cause));
}

}  // namespace clgauge::tune
