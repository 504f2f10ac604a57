#pragma once

// Results in the layout of Google Benchmark's JSON, which docs/benchmark.md describes.

#include <string>
#include <vector>

#include "model/json.hpp"

namespace clgauge::model {

/// The `clgauge_schema` of the files that this release writes.
inline constexpr int result_schema = 1;

/// The reason given for the rows that a signal kept from running.
inline constexpr const char* interrupted_reason = "the run was interrupted";

struct file_style {
  std::string time_unit = "ns";
  bool has_only_aggregates = false;  ///< A row with one sample has none, and keeps the sample.
};

/// How many of `unit` make a second. Zero unless it is "ns", "us", "ms" or "s".
double units_per_second(const std::string& unit);

/// Whether entries use `key` themselves, so that no counter may have that name.
bool is_entry_key(const std::string& key);

/// The entries of one row: its repetitions and aggregates, one entry if it failed, and none if it
/// was left out. `index` is the row's place in the file.
json entries_of(const result& result, std::size_t index, const file_style& style = {});

/// A whole file. The rows that were left out are added to `context`.
json result_file(json context, const std::vector<result>& results, const file_style& style = {});

}  // namespace clgauge::model
