#include "suite/report/console.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "suite/report/summary.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace clgauge::perf {
namespace {

constexpr std::size_t max_listed = 20;

std::string list_left_out(const std::vector<worker::left_out_row>& rows) {
  std::string text;
  for (std::size_t index = 0; index < std::min(rows.size(), max_listed); ++index) {
    text += fmt::format("\n  {}: {}", rows[index].name, rows[index].reason);
  }
  if (rows.size() > max_listed) {
    text += fmt::format("\n  and {} more; the JSON's context lists all", rows.size() - max_listed);
  }
  return text;
}

void expect_rows(const options& options, const worker::greeting& suite) {
  if (!suite.rows.empty()) return;
  if (!suite.left_out.empty()) {
    throw usage_error("nothing to run, since every row is left out:" +
                      list_left_out(suite.left_out));
  }
  throw usage_error(
      fmt::format("no row matches --benchmark_filter={} with these types and sizes; "
                  "see --benchmark_list_tests and --list_operations",
                  shell_quote(options.library.filter)));
}

}  // namespace

console::console(const options& options, const worker::greeting& suite)
    : options_(options),
      suite_(suite),
      known_failures_(options.suite.read_known_failures()),
      shows_table_(options.library.format == "console" && !options.library.lists_tests),
      stream_(shows_table_ ? stdout : stderr) {
  expect_rows(options, suite);
  for (const worker::row_summary& row : suite.rows) {
    name_width_ = std::max(name_width_, row.name.size());
  }
}

void console::open() const {
  if (shows_table_) {
    const std::string& context = options_.library.context;
    const auto text = [&](const char* key) { return suite_.context.value(key, ""); };
    fmt::print("Device: {} ({}, driver {})\nTimer: {}   cache: {}   seed: {}{}\n", text("device"),
               text("platform"), text("driver"), options_.timer, options_.cache,
               options_.suite.seed, context.empty() ? "" : "   " + context);
  }
  if (!suite_.left_out.empty()) {
    fmt::print(stream_, "Left out:{}\n", list_left_out(suite_.left_out));
  }
  if (shows_table_ && !options_.runs_once) {
    fmt::print("\n{:<{}} {:>10} {:>7} {:>8}\n", "row", name_width_, "median", "spread", "GB/s");
  }
  std::fflush(stream_);
}

std::string console::format_time(double seconds) const {
  static const std::map<std::string, double> per_second{
      {"ns", 1e9}, {"us", 1e6}, {"ms", 1e3}, {"s", 1}};
  const std::string& unit = options_.library.time_unit;
  return unit.empty() ? format_seconds(seconds)
                      : fmt::format("{} {}", format_figure(seconds * per_second.at(unit)), unit);
}

void console::print_failure(const outcome& outcome,
                            const std::optional<std::string>& excuse) const {
  const bool is_red = shows_table_ && options_.library.has_color;
  fmt::print(stream_, "{:<{}} {}{}\n", outcome.row.name, name_width_,
             is_red ? "\x1b[31mFAILED\x1b[0m" : "FAILED",
             excuse ? " (known: " + *excuse + ")" : "");
  for (const std::string& line : split(outcome.failure.value_or(""), '\n')) {
    fmt::print(stream_, "    {}\n", line);
  }
  fmt::print(stream_, "    reproduce: {} {}\n", shell_quote(options_.program),
             outcome.row.reproduce);
}

void console::add(const outcome& outcome) {
  const worker::row_summary& row = outcome.row;
  const auto excuse = known_failures_.reason_for(row.name + name_suffix);
  if (outcome.failure) {
    print_failure(outcome, excuse);
    excuse ? void(++excused_) : failed_.push_back(row.name);
  } else {
    verified_.push_back(outcome);
    std::string figures;
    std::string remarks = excuse ? ", though listed as a known failure" : "";
    if (const auto seconds = outcome.median_seconds) {
      figures = fmt::format(" {:>10} {:>7} {:>8}{}", format_time(*seconds),
                            outcome.spread ? fmt::format("{:.1f}%", 100 * *outcome.spread) : "-",
                            row.bytes > 0 ? format_figure(outcome.bytes_per_second() / 1e9) : "-",
                            row.bytes > 0 && row.may_fit_in_cache ? '*' : ' ');
      if (row.flops > 0) {
        remarks += fmt::format("   {} GFLOP/s", format_figure(row.flops / *seconds / 1e9));
      }
    }
    if (shows_table_ || excuse) {
      fmt::print(stream_, "{:<{}}{} verified{}\n", row.name, name_width_, figures, remarks);
    }
  }
  std::fflush(stream_);
}

int console::close() const {
  if (shows_table_) {
    if (!options_.runs_once) fmt::print("{}", summary(verified_, options_.summarizes_all_sizes));
    const std::size_t not_run = suite_.rows.size() - verified_.size() - failed_.size() - excused_;
    std::string line = fmt::format("{} verified, {} failed", verified_.size(), failed_.size());
    for (const auto& [count, what] :
         {std::pair(excused_, "failed as known"), std::pair(suite_.left_out.size(), "left out"),
          std::pair(not_run, "not run")}) {
      if (count > 0) line += fmt::format(", {} {}", count, what);
    }
    fmt::print("\nRows: {}\n", line);
    for (std::size_t index = 0; index < std::min(failed_.size(), max_listed); ++index) {
      fmt::print("  FAILED {}\n", failed_[index]);
    }
  }
  return failed_.empty() ? exit_passed : exit_failed;
}

}  // namespace clgauge::perf
