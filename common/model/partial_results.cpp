#include "model/partial_results.hpp"

#include <fstream>

namespace clgauge::model {

partial_results::partial_results(partial_file& file, json context)
    : file_(file), context_(std::move(context)) {
  context_["interrupted"] = true;
}

bool partial_results::write_at_end(const std::string& text) {
  // The ending closes the list of entries and the file. The next row overwrites it.
  const std::string whole = text + "\n]}\n";
  std::fstream stream(file_.claim());
  stream.seekp(static_cast<std::streamoff>(end_of_rows_)) << whole;
  stream.close();
  std::error_code error;
  if (stream) std::filesystem::resize_file(file_.claim(), end_of_rows_ + whole.size(), error);
  return stream && !error;
}

void partial_results::add(const result& result) {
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

}  // namespace clgauge::model
