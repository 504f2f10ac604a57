#include "record/progress.hpp"

#include <fmt/format.h>

#include "record/shared/whole_file.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "support/version.hpp"

namespace clgauge::record {

CLGAUGE_DEFINE_JSON(result_names, profile, trace, data, sources)
CLGAUGE_DECLARE_JSON(kept_case);  // It has a list of its own kind.
// NOLINTNEXTLINE(misc-no-recursion)
CLGAUGE_DEFINE_JSON(kept_case, file, check, recorded_seconds, replayed_seconds, fault, unconfirmed,
                    loose_math, depends_on_drivers_work_groups, further, unreached_lines,
                    why_lines_are_unknown)
CLGAUGE_DEFINE_JSON(progress, flags, command, start, has_program_ended, exit_status, wall_seconds,
                    names, cases, source_folders)

namespace {

std::filesystem::path progress_file(const recording_folder& folder) {
  return folder.unfinished() / "progress.json";
}

}  // namespace

void progress::save(const recording_folder& folder) const {
  json document = *this;
  document["version"] = version();
  output_file(progress_file(folder)).write(json_text(document));
}

progress progress::saved_in(const recording_folder& folder) {
  const json document = json::parse(read_file(progress_file(folder)).value_or(""), nullptr,
                                    /*allow_exceptions=*/false);
  const std::string name = shell_quote(folder.path().string());
  if (!document.is_object()) {
    throw usage_error(fmt::format("{} cannot be finished, since {} is missing or damaged", name,
                                  shell_quote(progress_file(folder).string())));
  }
  // The journals' format may change with any release.
  if (const std::string maker = document.value("version", ""); maker != version()) {
    throw usage_error(fmt::format("only clgauge {} can finish {}, which it began", maker, name));
  }
  return document;
}

}  // namespace clgauge::record
