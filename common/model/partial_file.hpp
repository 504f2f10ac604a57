#pragma once

#include <sys/types.h>

#include <filesystem>

#include "model/result_file.hpp"

namespace clgauge::model {

/// Keeps the finished rows in `FILE.partial` while a run that will write `FILE` goes on. That is a
/// valid result file after every row, so a run that is killed loses only the row that it was in.
class partial_file {
 public:
  partial_file(std::filesystem::path final_path, json context);
  ~partial_file();
  partial_file(const partial_file&) = delete;
  partial_file& operator=(const partial_file&) = delete;

  /// Never throws: if the disk is full, the file keeps the rows that it had.
  void add(const result& result);

  /// Once the final file is written.
  void remove();

  /// Empty while it holds no row.
  const std::filesystem::path& path() const { return path_; }

 private:
  void create();
  bool write_at_end(const std::string& text) const;

  std::filesystem::path final_path_;
  json context_;
  std::filesystem::path path_;
  int file_ = -1;
  off_t end_of_rows_ = 0;
  std::size_t rows_ = 0;
};

}  // namespace clgauge::model
