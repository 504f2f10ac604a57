#include "model/partial_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <utility>

namespace clgauge::model {
namespace {

/// Closes the list of entries and the file. The next row overwrites it.
constexpr std::string_view closing = "\n]}\n";

}  // namespace

partial_file::partial_file(std::filesystem::path final_path, json context)
    : final_path_(std::move(final_path)), context_(std::move(context)) {
  context_["interrupted"] = true;
}

partial_file::~partial_file() {
  if (file_ >= 0) close(file_);
}

void partial_file::create() {
  // What an earlier run left behind stays as it is.
  for (int number = 1; file_ < 0; ++number) {
    const std::string name = fmt::format("{}.partial{}", final_path_.string(),
                                         number == 1 ? "" : fmt::format(".{}", number));
    file_ = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file_ >= 0) path_ = name;
    if (file_ < 0 && errno != EEXIST) return;
  }
}

bool partial_file::write_at_end(const std::string& text) const {
  const std::string whole = text + std::string(closing);
  return pwrite(file_, whole.data(), whole.size(), end_of_rows_) == std::ssize(whole) &&
         ftruncate(file_, end_of_rows_ + std::ssize(whole)) == 0;
}

void partial_file::add(const result& result) {
  const std::string entries = json_text(entries_of(result, rows_));
  if (entries == "[]") return;
  create();
  const std::string text =
      (rows_ == 0 ? "{\"context\":" + json_text(context_) + ",\"benchmarks\":[\n" : ",\n") +
      entries.substr(1, entries.size() - 2);
  if (write_at_end(text)) {
    end_of_rows_ += std::ssize(text);
    ++rows_;
  } else if (rows_ == 0 || !write_at_end("")) {
    remove();
  }
}

void partial_file::remove() {
  if (file_ < 0) return;
  close(std::exchange(file_, -1));
  unlink(std::exchange(path_, {}).c_str());
  end_of_rows_ = 0;
  rows_ = 0;
}

}  // namespace clgauge::model
