#pragma once

#include "model/result_file.hpp"
#include "support/files.hpp"

namespace clgauge::model {

/// Adds each finished row to a partial file. That is a valid result file after every row, so a run
/// that is killed loses only the row that it was in.
class partial_results {
 public:
  partial_results(partial_file& file, json context);

  /// Never throws: if the disk is full, the file keeps the rows that it had.
  void add(const result& result);

 private:
  bool write_at_end(const std::string& text);

  partial_file& file_;
  json context_;
  std::size_t end_of_rows_ = 0;
  std::size_t rows_ = 0;
};

}  // namespace clgauge::model
