#include "suite/report/console.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "suite/report/summary.hpp"
#include "support/statistics.hpp"
#include "support/text.hpp"

namespace clgauge::perf {
namespace {

constexpr std::size_t max_listed = 20;

std::string peaks_line(const model::peaks& peaks) {
  if (!peaks.error.empty()) {
    return fmt::format("No row gets a share of a limit, since the device's peaks are unknown: {}\n",
                       peaks.error);
  }
  if (peaks.device_bytes_per_second == 0) return "";
  std::string text = "Peaks:";
  const auto add_rate = [&](const char* name, double per_second, const char* unit) {
    if (per_second > 0)
      text += fmt::format(" {} {} {}  ", name, format_figure(per_second / 1e9), unit);
  };
  add_rate("memory", peaks.device_bytes_per_second, "GB/s");
  add_rate("link", peaks.link_bytes_per_second, "GB/s");
  add_rate("float32", peaks.float32_flops_per_second, "GFLOP/s");
  add_rate("float64", peaks.float64_flops_per_second, "GFLOP/s");
  return fmt::format("{} launch {}\n", text, format_seconds(peaks.launch_seconds));
}

/// Host code is the usual reference, and goes without saying.
std::string reference_words(const model::row_description& row) {
  if (row.reference.empty() || row.reference == "host") return "";
  return fmt::format(" (reference: {})", row.reference);
}

/// Empty unless the kernel keeps data outside its registers, which slows a GPU down.
std::string kernel_line(const model::kernel_info& kernel) {
  constexpr std::uint64_t usual_private_bytes = 1024;  // PoCL says that of every kernel.
  const std::uint64_t spilled = kernel.spilled_bytes.value_or(0);
  if (spilled == 0 && kernel.private_bytes <= usual_private_bytes) return "";
  return fmt::format(
      "\n    kernel {} {} {} bytes for each work-item{}", kernel.name,
      spilled > 0 ? "spills" : "has private memory of",
      spilled > 0 ? spilled : kernel.private_bytes,
      kernel.registers ? fmt::format(", beside {} registers", *kernel.registers) : "");
}

/// GFLOP/s, the limit, and the median of each counter.
std::string extra_figures(const model::result& result) {
  std::string text;
  if (result.row.flops > 0) {
    text = fmt::format("   {} GFLOP/s", format_figure(result.flops_per_second() / 1e9));
  }
  if (result.limit) text += (text.empty() ? "   " : ", ") + limit_words(result);
  std::map<std::string, std::vector<double>> counters;
  for (const model::sample& sample : result.samples) {
    for (const auto& [name, value] : sample.counters) counters[name].push_back(value);
  }
  for (const auto& [name, values] : counters) {
    text += fmt::format("   {}={:g}", name, median(values));
  }
  return text;
}

}  // namespace

void print(std::FILE* stream, const std::string& text) {
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
}

std::string list_left_out(const worker::hello& suite) {
  const std::vector<worker::left_out_row>& rows = suite.left_out;
  std::string text;
  for (std::size_t index = 0; index < std::min(rows.size(), max_listed); ++index) {
    text += fmt::format("\n  {}: {}", rows[index].name, rows[index].reason);
  }
  if (rows.size() > max_listed) {
    text += fmt::format("\n  and {} more; the JSON's context lists all", rows.size() - max_listed);
  }
  return text;
}

console::console(const options& options, const worker::hello& suite, const known_failures& excused)
    : options_(options),
      suite_(suite),
      excused_(excused),
      shows_table_(options.library.format == "console" && !options.library.lists_tests),
      stream_(shows_table_ ? stdout : stderr) {
  for (const model::row_description& row : suite.rows)
    name_width_ = std::max(name_width_, row.name.size());
}

void console::print_start(const model::peaks& peaks) const {
  std::string text;
  if (shows_table_) {
    const std::string& context = options_.library.context;
    const auto fact = [&](const char* key) { return suite_.context.value(key, ""); };
    text = fmt::format("Device: {} ({}, driver {})\nTimer: {}   cache: {}   seed: {}{}\n",
                       fact("device"), fact("platform"), fact("driver"), options_.suite.timer,
                       options_.suite.cache, options_.suite.seed,
                       context.empty() ? "" : "   " + context);
  }
  if (shows_table_ || !peaks.error.empty()) text += peaks_line(peaks);
  if (!suite_.left_out.empty()) text += fmt::format("Left out:{}\n", list_left_out(suite_));
  if (shows_table_ && !options_.suite.runs_once) {
    text += fmt::format("\n{:<{}} {:>10} {:>7} {:>8}\n", "row", name_width_, "median", "spread",
                        "GB/s");
  }
  print(stream_, text);
}

std::optional<std::string> console::excuse_for(const model::result& result) const {
  return excused_.reason_for(result.row.name + name_suffix);
}

std::string console::failure_lines(const model::result& result) const {
  const auto excuse = excuse_for(result);
  const bool is_red = shows_table_ && options_.library.has_color;
  std::string text = fmt::format(" {}{}\n", is_red ? "\x1b[31mFAILED\x1b[0m" : "FAILED",
                                 excuse ? " (known: " + *excuse + ")" : "");
  for (const std::string& line : split(result.reason, '\n')) text += "    " + line + "\n";
  return text +
         fmt::format("    reproduce: {} {}", shell_quote(options_.program), result.row.reproduce);
}

std::string console::figures(const model::result& result) const {
  const model::row_description& row = result.row;
  const double seconds = result.median_seconds();
  const std::string& unit = options_.library.time_unit;
  const double spread = coefficient_of_variation(result.seconds_per_call());
  return fmt::format(" {:>10} {:>7} {:>8}{}",
                     unit.empty()
                         ? format_seconds(seconds)
                         : format_figure(seconds * model::units_per_second(unit)) + " " + unit,
                     result.samples.size() > 1 ? fmt::format("{:.1f}%", 100 * spread) : "-",
                     row.bytes > 0 ? format_figure(result.bytes_per_second() / 1e9) : "-",
                     row.bytes > 0 && row.may_fit_in_cache ? '*' : ' ');
}

void console::print_row(const model::result& result) {
  std::string text;
  if (result.has_failed()) {
    text = failure_lines(result);
  } else if (result.status == model::status::left_out) {
    text = " left out: " + result.reason;
  } else {
    const bool is_listed = excuse_for(result).has_value();
    const bool is_timed = !result.samples.empty();
    if (!shows_table_ && !is_listed && result.sanitizer.not_sanitized.empty()) return;
    text = fmt::format("{} verified{}{}{}{}", is_timed ? figures(result) : "",
                       result.sanitizer.is_complete() ? " and sanitized" : "",
                       reference_words(result.row),
                       is_listed ? ", though listed as a known failure" : "",
                       is_timed ? extra_figures(result) : "");
    for (const std::string& remark : result.sanitizer.remarks()) text += "\n    " + remark;
    for (const model::kernel_info& kernel : result.kernels) {
      // Most rows launch the same kernels as the implementation's rows of other sizes.
      const std::string line = kernel_line(kernel);
      const std::string owner = result.row.operation + "/" + result.row.implementation;
      if (shows_table_ && shown_kernels_.insert(owner + line).second) text += line;
    }
  }
  print(stream_, fmt::format("{:<{}}{}\n", result.row.name, name_width_, text));
}

std::string console::counts(const std::vector<model::result>& results) const {
  std::map<std::string, std::size_t> rows;
  std::string failed_names;
  for (const model::result& result : results) {
    if (!result.has_failed()) {
      ++rows[result.status == model::status::verified  ? "verified"
             : result.status == model::status::not_run ? "not run"
                                                       : "left out"];
    } else if (excuse_for(result)) {
      ++rows["failed as known"];
    } else if (++rows["failed"] <= max_listed) {
      failed_names += fmt::format("  FAILED {}\n", result.row.name);
    }
  }
  std::string line =
      fmt::format("\nRows: {} verified, {} failed", rows["verified"], rows["failed"]);
  for (const char* kind : {"failed as known", "left out", "not run"}) {
    if (rows[kind] > 0) line += fmt::format(", {} {}", rows[kind], kind);
  }
  return line + "\n" + failed_names;
}

void console::print_end(const std::vector<model::result>& results,
                        const std::string& skipped_checks) const {
  if (shows_table_)
    print(stdout, summary(results, options_.suite.summarizes_all_sizes) + counts(results));
  if (!skipped_checks.empty()) print(stream_, "Not checked here: " + skipped_checks + "\n");
  std::vector<std::string> failed;
  for (const model::result& result : results) {
    if (result.has_failed()) failed.push_back(result.row.name + name_suffix);
  }
  for (const std::string& line : excused_.tally(failed)) print(stream_, line + "\n");
}

}  // namespace clgauge::perf
