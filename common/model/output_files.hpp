#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace clgauge {

/// The files that a command writes when it ends.
class output_files {
 public:
  /// `program` is named in errors. `inputs` are the files that must not be overwritten.
  output_files(const char* program, std::vector<std::string> inputs)
      : program_(program), in_use_(std::move(inputs)) {}

  /// Does nothing without a path. Throws usage_error if the file cannot be written or is in use, so
  /// that no run is wasted.
  void add(const std::optional<std::string>& path, std::function<std::string()> content);

  bool empty() const { return outputs_.empty(); }

  /// Keeps what each file would hold now in FILE.partial, for a run that is killed.
  void write_partial();

  /// Writes `console` to stdout, and then the files. A failure is printed, stops none of the other
  /// writes and leaves that file's FILE.partial in place. Returns whether all succeeded.
  bool write(const std::string& console);

 private:
  struct output {
    partial_file partial;
    std::function<std::string()> content;
  };
  const char* program_;
  std::vector<std::string> in_use_;
  std::vector<output> outputs_;
};

}  // namespace clgauge
