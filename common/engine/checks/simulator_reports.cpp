#include "engine/checks/simulator_reports.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <mutex>
#include <utility>

#include "model/result.hpp"
#include "support/text.hpp"

namespace clgauge::simulator_reports {
namespace {

/// Counts the reports in a log as that is written. A report has a headline, and then indented
/// lines of which one names the kernel. Other text on std::cerr has no such line.
class report_counter : public std::streambuf {
 public:
  explicit report_counter(std::streambuf* passed_on) : passed_on_(passed_on) {}

  void read(char letter) {
    const std::scoped_lock lock(mutex_);
    if (letter != '\n') return line_.push_back(letter);
    if (line_.starts_with("\tKernel: ") && count_++ == 0) {
      first_ = fmt::format("{}, in kernel {}", headline_, trim(line_.substr(line_.find(' '))));
    } else if (!line_.empty() && !line_.starts_with('\t')) {
      headline_ = line_;
    }
    line_.clear();
  }

  std::optional<std::string> take() {
    const std::scoped_lock lock(mutex_);
    const std::size_t count = std::exchange(count_, 0);
    if (count == 0) return std::nullopt;
    return fmt::format("Oclgrind made {} report{}, the first: {}", count, count == 1 ? "" : "s",
                       first_);
  }

 private:
  int overflow(int letter) override {
    if (letter == traits_type::eof()) return 0;
    const char text = traits_type::to_char_type(letter);
    return xsputn(&text, 1) == 1 ? letter : traits_type::eof();
  }

  std::streamsize xsputn(const char* text, std::streamsize size) override {
    for (const char letter : std::string_view(text, static_cast<std::size_t>(size))) read(letter);
    return passed_on_->sputn(text, size);
  }

  int sync() override { return passed_on_->pubsync(); }

  std::streambuf* passed_on_;
  std::mutex mutex_;
  std::string line_;
  std::string headline_;
  std::string first_;
  std::size_t count_ = 0;
};

report_counter* counter = nullptr;  ///< Never destroyed, since std::cerr is used until the end.
std::filesystem::path log_file;
std::streamoff log_bytes_read = 0;

}  // namespace

void start_watching() {
  if (counter != nullptr) return;
  counter = new report_counter(std::cerr.rdbuf());
  std::cerr.rdbuf(counter);
  if (const char* path = std::getenv("OCLGRIND_LOG")) log_file = std::filesystem::absolute(path);
}

bool are_out_of_reach() {
  std::error_code ignored;
  return std::filesystem::is_other(log_file, ignored);
}

std::optional<std::string> take() {
  if (counter == nullptr) return std::nullopt;
  if (!log_file.empty() && !are_out_of_reach()) {
    std::ifstream log(log_file);
    log.seekg(log_bytes_read);
    for (char letter = 0; log.get(letter); ++log_bytes_read) counter->read(letter);
  }
  return counter->take();
}

void expect_none() {
  if (const auto reports = take()) throw model::row_error(model::status::wrong, *reports);
}

}  // namespace clgauge::simulator_reports
