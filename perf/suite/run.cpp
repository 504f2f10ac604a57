#include "suite/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <random>

#include "suite/report/console.hpp"
#include "suite/report/documents.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "worker/interrupt.hpp"
#include "worker/progress_line.hpp"
#include "worker/serve.hpp"
#include "worker/supervisor.hpp"

namespace clgauge::perf {
namespace {

/// Adds each finished row to a partial file. That is a valid result file after every row, so a run
/// that is killed loses only the row that it was in.
class partial_results {
 public:
  partial_results(partial_file& file, json context) : file_(file), context_(std::move(context)) {
    context_["interrupted"] = true;
  }

  /// Never throws: if the disk is full, the file keeps the rows that it had.
  void add(const model::result& result) {
    const std::string entries = json_text(entries_of(result, rows_));
    if (entries == "[]") return;
    const std::string text =
        (rows_ == 0 ? "{\"context\":" + json_text(context_) + ",\"benchmarks\":[\n" : ",\n") +
        entries.substr(1, entries.size() - 2);
    if (write_at_end(text)) {
      end_of_rows_ += text.size();
      ++rows_;
    } else if (rows_ == 0 || !write_at_end("")) {
      file_.remove();
      end_of_rows_ = rows_ = 0;
    }
  }

 private:
  bool write_at_end(const std::string& text) {
    // The ending closes the list of entries and the file. The next row overwrites it.
    const std::string whole = text + "\n]}\n";
    std::fstream stream(file_.claim());
    stream.seekp(static_cast<std::streamoff>(end_of_rows_)) << whole;
    stream.close();
    std::error_code error;
    if (stream) std::filesystem::resize_file(file_.claim(), end_of_rows_ + whole.size(), error);
    return stream && !error;
  }

  partial_file& file_;
  json context_;
  std::size_t end_of_rows_ = 0;
  std::size_t rows_ = 0;
};

/// The indices of the rows in the order in which they run: each once with all of its repetitions,
/// or interleaved, once for each repetition.
std::vector<std::size_t> order_of_turns(std::size_t rows, const library_options& library) {
  std::vector<std::size_t> turns(rows * (library.is_interleaved ? library.repetitions : 1));
  for (std::size_t turn = 0; turn < turns.size(); ++turn) turns[turn] = turn % rows;
  if (library.is_interleaved) std::ranges::shuffle(turns, std::mt19937(std::random_device()()));
  return turns;
}

/// The probe runs before the rows, while the device's memory is free, and only if some row can be
/// set against a peak.
model::peaks peaks_for_rows(worker::supervisor& supervisor) {
  model::needed_peaks needed;
  for (const model::row_description& row : supervisor.hello().rows) needed.add(row);
  return needed.device ? supervisor.measure_peaks(needed) : model::peaks{};
}

/// Times the row, unless the sanitizer is asked first and finds a fault.
model::result benchmark_row(worker::supervisor& supervisor, const model::row_description& row,
                            int repetitions, bool is_first_turn, bool sanitizes,
                            model::sanitizer_report& report) {
  try {
    if (sanitizes && is_first_turn) report = supervisor.sanitize({{"description", row}});
    report.expect_no_fault();
  } catch (const model::row_error& error) {
    model::result faulty{row};
    faulty.end_with(error);
    return faulty;
  }
  return supervisor.benchmark(row, repetitions, is_first_turn);
}

/// One result for each row. `on_result` gets each as it ends, and returns whether to go on.
std::vector<model::result> benchmark_rows(
    worker::supervisor& supervisor, const options& options, const model::peaks& peaks,
    const std::function<bool(const model::result&)>& on_result) {
  const library_options& library = options.library;
  std::vector<model::result> results;
  for (const model::row_description& row : supervisor.hello().rows) {
    results.push_back({row, model::status::not_run, model::interrupted_reason});
  }
  std::vector<std::vector<model::sample>> samples(results.size());
  const std::vector<std::size_t> turns = order_of_turns(results.size(), library);
  try {
    for (std::size_t turn = 0; turn < turns.size() && worker::interrupt_signal() == 0; ++turn) {
      model::result& result = results[turns[turn]];
      std::vector<model::sample>& so_far = samples[turns[turn]];
      if (result.status != model::status::not_run) continue;  // It failed in an earlier turn.
      worker::show_progress(fmt::format("[{}/{}] {}", turn + 1, turns.size(), result.row.name));
      model::result part = benchmark_row(
          supervisor, result.row, library.is_interleaved ? 1 : library.repetitions, so_far.empty(),
          options.suite.sanitized == sanitizer::scope::all_kernels, result.sanitizer);
      so_far.insert(so_far.end(), part.samples.begin(), part.samples.end());
      const bool is_verified = part.status == model::status::verified;
      if (is_verified && std::ssize(so_far) < library.repetitions) continue;
      if (!part.is_absent()) part.sanitizer = std::move(result.sanitizer);
      result = std::move(part);
      if (is_verified) {
        result.samples = std::move(so_far);
        result.limit = model::limit_of(result.row, result.median_seconds(), peaks);
      }
      worker::show_progress("");
      if (!on_result(result)) break;
    }
  } catch (const worker::interrupted&) {
    worker::show_progress("");  // The rows that have finished are still reported.
  }
  return results;
}

}  // namespace

int run_supervised(const options& options, const std::vector<std::string>& words) {
  const library_options& library = options.library;
  const known_failures excused = options.suite.read_known_failures();
  std::optional<partial_file> out;
  if (!library.out.empty() && !library.lists_tests) out.emplace(library.out);
  worker::catch_interrupts();
  worker::supervisor supervisor(worker::this_program_with(words), options.suite.timeout_seconds);
  const worker::hello& suite = supervisor.hello();
  if (options.suite.lists_devices) {
    print(stdout, suite.context.at(worker::device_list_key).get<std::string>() + "\n");
    return exit_passed;
  }
  expect_rows(options, suite);
  json context = context_of_run(suite.context, library);
  const model::peaks peaks = library.lists_tests ? model::peaks{} : peaks_for_rows(supervisor);
  context["peaks"] = peaks;
  console console(options, suite, excused);
  console.print_start(peaks);
  if (library.lists_tests) {
    for (const model::row_description& row : suite.rows)
      print(stdout, row.name + name_suffix + "\n");
    return exit_passed;
  }

  std::optional<partial_results> partial;
  if (out) partial.emplace(*out, context);
  std::size_t finished = 0;
  std::vector<model::result> results =
      benchmark_rows(supervisor, options, peaks, [&](const auto& result) {
        ++finished;
        if (partial) partial->add(result);
        console.print_row(result);
        return out || !has_lost_its_reader(stdout);
      });
  const bool has_verified =
      std::ranges::contains(results, model::status::verified, &model::result::status);
  if (has_verified && worker::interrupt_signal() == 0) supervisor.note_skipped_checks(context);
  supervisor.stop_worker();
  const std::vector<model::result> left_out = suite.left_out_results();
  results.insert(results.begin(), left_out.begin(), left_out.end());

  console.print_end(results, context.value(worker::skipped_checks_key, ""));
  if (library.format != "console") {
    print(stdout, document(library.format, context, results, library.shown_style));
  }
  if (out && finished > 0) {
    out->finish(document(library.out_format, context, results, library.saved_style));
  }
  if (worker::interrupt_signal() != 0) throw worker::interrupted();
  if (!out && has_lost_its_reader(stdout) && std::ferror(stdout) != 0) return 128 + SIGPIPE;
  return exit_status(results, excused);
}

void expect_rows(const options& options, const worker::hello& suite) {
  if (!suite.rows.empty()) return;
  if (!suite.left_out.empty()) {
    throw usage_error("nothing to run, since every row is left out:" + list_left_out(suite));
  }
  throw usage_error(
      fmt::format("no row matches --benchmark_filter={} with these types and sizes; "
                  "see --benchmark_list_tests and --list_operations",
                  shell_quote(options.library.filter)));
}

int exit_status(const std::vector<model::result>& results, const known_failures& excused) {
  const auto is_unexcused = [&](const model::result& result) {
    return result.has_failed() && !excused.reason_for(result.row.name + name_suffix);
  };
  if (std::ranges::any_of(results, is_unexcused)) return exit_failed;
  if (std::ranges::contains(results, model::status::verified, &model::result::status)) {
    return exit_passed;
  }
  throw usage_error("no row was verified: each one was left out, or failed as known");
}

}  // namespace clgauge::perf
