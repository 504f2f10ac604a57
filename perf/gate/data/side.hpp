#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/json.hpp"

namespace clgauge::gate {

/// Words for the reader. Text from files, suites or the user is kept apart, so that each report
/// can set it off in its own way.
struct remark {
  std::string own;
  std::string quoted{};
};

/// A row's result over all processes of one side. Repetitions inside a process are not independent,
/// so each process gives one sample. A process that fails leaves the others' samples in place.
struct row_result : model::result {
  /// For each sample, the noise inside its process as a fraction, if known: the spread of a file's
  /// repetitions, or the standard error of a pair's rounds.
  std::vector<std::optional<double>> spreads{};

  /// A file gave a time of zero, as Google Benchmark does for a loop that was optimised away.
  bool has_zero_time = false;

  /// In a profile: how many launches its time is of, and their usual size.
  std::string launches{};

  /// Reasons not to trust the samples, such as that most of the files lack the row.
  std::vector<remark> doubts{};

  void add_sample(const model::sample& sample, std::optional<double> spread = {});

  /// The geometric mean. It needs a sample.
  double typical_seconds() const;
  std::vector<double> log_seconds() const;

  bool is_left_out() const { return status == model::status::left_out; }
  bool has_run() const { return status != model::status::verified || !samples.empty(); }
};

/// All that is known about the baseline or the candidate.
// NOLINTNEXTLINE(bugprone-exception-escape): it misreads the noexcept members of the JSON type.
struct side {
  std::string source;  ///< The command or the files, for people.
  json context = json::object();
  std::map<std::string, row_result> rows;  ///< By their names in a result file.
  bool was_interrupted = false;
  bool is_profile = false;  ///< Its rows are all kernels of a program, with their total times.
  bool has_threaded_rows = false;  ///< Google Benchmark's `threads` is above one for some row.
  std::vector<remark> doubts;      ///< Those that concern all rows.

  /// Throws usage_error if the context is of a later schema than this program knows.
  void set_context(const json& value);

  /// Empty if the context lacks the key.
  std::string context_text(const std::string& key) const;

  /// Adds a row that the suite did not run. `name` is as the suite's console shows it.
  void leave_out(const std::string& name, const std::string& reason);

  /// Null if the side knows no such row.
  auto* find(this auto& self, const std::string& name) {
    const auto row = self.rows.find(name);
    return row == self.rows.end() ? nullptr : &row->second;
  }
};

struct both_sides {
  side baseline;
  side candidate;
};

/// The first of some rows' names, and how many more there are.
std::string first_few(const std::vector<std::string>& names);

}  // namespace clgauge::gate
