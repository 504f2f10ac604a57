#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "suite/report/outcome.hpp"
#include "worker/client.hpp"

namespace clgauge::perf {

/// Runs rows in a worker process, and replaces that after any failure. A row that has failed once
/// stays failed.
class supervisor {
 public:
  /// Starts the first worker. Throws usage_error if that fails.
  supervisor(std::vector<std::string> command, double timeout_seconds);

  const worker::greeting& greeting() const { return greeting_; }

  /// Nothing if the row has failed or the run was interrupted.
  std::optional<worker::burst> time(const std::string& name, std::uint64_t max_calls,
                                    double max_seconds);

  /// Verifies the row. Nothing if an interruption left it unfinished.
  std::optional<outcome> conclude(const std::string& name);

 private:
  struct row_state {
    perf::outcome outcome;
    std::size_t number = 0;
    bool is_cut_short = false;
  };

  template <class Step>
  void attempt(row_state& row, Step step);
  void open(row_state& row);
  void close_open_row();

  std::vector<std::string> command_;
  double timeout_seconds_;
  std::unique_ptr<worker::client> worker_;
  worker::greeting greeting_;
  std::map<std::string, row_state> rows_;
  row_state* open_row_ = nullptr;
};

}  // namespace clgauge::perf
