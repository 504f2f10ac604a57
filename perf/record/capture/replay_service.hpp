#pragma once

// `perf_record --worker`, on the device that was recorded. One process serves many drafts, since a
// GPU's driver takes longer to start than most cases take to replay. Each request names a case's
// file by "case", as a list of bytes, since a path need not be valid UTF-8:
//
//   {"do":"signature"}              Answers a kernel_signature.
//   {"do":"replay","timer":TIMER,   Checks calls as perf_suite does, and answers their
//    "effort":a replay_effort}      "seconds_per_call" and "seconds_to_open".
//   {"do":"output","array":NAME}    Writes what one call leaves there to `output_file_of` the case.
//   {"do":"path"}                   Makes one instrumented call, and answers a launch_path.
//
// Other values than expected give {"mismatch":TEXT}. An error would have the worker replaced.

#include <filesystem>

#include "record/journal/journal.hpp"
#include "source/reader.hpp"

namespace clgauge::record {

/// A round checks three calls.
struct replay_effort {
  int least_rounds = 0;
  int most_rounds = 0;
  double seconds = 0;
};

struct launch_path {
  std::vector<source::stretch> stretches;
  std::vector<std::uint32_t> is_reached;
};

CLGAUGE_DECLARE_JSON(replay_effort);
CLGAUGE_DECLARE_JSON(launch_path);

inline std::filesystem::path output_file_of(std::filesystem::path case_file) {
  return case_file.replace_extension(".output");
}

/// Whether a replay got other values than the program did.
bool is_mismatch(const model::row_error& error);

/// Returns the exit status.
int serve_replays(const device_identity& recorded);

}  // namespace clgauge::record
