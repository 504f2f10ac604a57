#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "suite/library_versions.hpp"
#include "suite/supervisor.hpp"

namespace clgauge::perf {

/// Stands between Google Benchmark and its reporters: it has each row verified before it keeps
/// the row's times, and puts the worker's own figures into them.
class recorder : public benchmark::BenchmarkReporter {
 public:
  explicit recorder(supervisor& supervisor, std::function<void(const outcome&)> on_row = {})
      : supervisor_(supervisor), on_row_(std::move(on_row)) {}

  bool ReportContext(const Context& context) override;
  void ReportRuns(const std::vector<run>& runs) override;

  /// All that was recorded, as the library's "json", "csv" or "console" reporter writes it.
  std::string document(const std::string& format) const;

 private:
  std::string replay(benchmark::BenchmarkReporter&& reporter, bool with_context) const;
  std::string json_document() const;

  supervisor& supervisor_;
  std::function<void(const outcome&)> on_row_;
  std::optional<Context> context_;
  std::vector<run> runs_;
  std::map<std::string, outcome> outcomes_;  ///< By the name of their runs.
};

}  // namespace clgauge::perf
