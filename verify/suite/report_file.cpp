#include "suite/report_file.hpp"

#include <gtest/gtest.h>
#include <sys/mman.h>

#include <filesystem>

namespace clgauge::verify {

report_file::report_file(const suite_options& suite, std::vector<std::string>& library_flags) {
  const std::string flag = "--gtest_output=";
  std::string value = testing::GTEST_FLAG(output);  // From the environment.
  for (const std::string& word : library_flags) {
    if (word.starts_with(flag)) value = word.substr(flag.size());
  }
  // Without a file's name, GoogleTest chooses one.
  const std::size_t colon = value.find(':');
  if (colon == std::string::npos || value.ends_with('/')) return;
  const std::filesystem::path path = value.substr(colon + 1);
  suite.expect_not_an_input(path);
  std::error_code ignored;
  std::filesystem::create_directories(path.parent_path(), ignored);
  file_.emplace(path);
  draft_ = "/proc/self/fd/" + std::to_string(memfd_create("report", MFD_CLOEXEC));
  library_flags.push_back(flag + value.substr(0, colon + 1) + draft_);
}

void report_file::save() const {
  if (file_) file_->write(read_text_file(draft_, SIZE_MAX));
}

}  // namespace clgauge::verify
