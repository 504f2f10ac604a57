#include "suite/test_findings.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "model/json.hpp"

namespace clgauge::verify {

void test_findings::add(const model::sanitizer_report& report, const std::string& row,
                        const std::string& command) {
  has_given_up_ = has_given_up_ || (report.launches == 0 && !report.not_sanitized.empty());
  const auto known = std::ssize(all_.findings);
  all_.add(report);
  const model::sanitizer_report news{
      .findings = {all_.findings.begin() + known, all_.findings.end()}};
  if (news.has_fault()) faulty_rows_.push_back({row, command, news});
}

void test_findings::publish(bool is_strict) {
  // At a small shape, any race stays within one sub-group.
  const auto is_outdone = [all = all_.findings](const model::finding& found) {
    return found.kind == "lockstep" && std::ranges::any_of(all, [&](const model::finding& each) {
             return each.kind == "race" && each.is_fault() && each.line == found.line &&
                    each.file == found.file;
           });
  };
  std::erase_if(all_.findings, is_outdone);
  for (auto& [name, command, news] : faulty_rows_) {
    std::erase_if(news.findings, is_outdone);
    if (news.has_fault())
      ADD_FAILURE() << name << ":\n" << news.faults() << "\nreproduce: " << command;
  }
  for (const std::string& remark : all_.remarks()) std::puts(remark.c_str());
  if (is_strict && !all_.not_sanitized.empty()) {
    ADD_FAILURE() << "a kernel was not sanitized, which --strict does not allow";
  }
  if (all_.is_empty()) return;
  // As ASCII, since GoogleTest's JSON takes each byte for a character.
  testing::Test::RecordProperty(
      "sanitizer", json(all_).dump(-1, ' ', /*ensure_ascii=*/true, json::error_handler_t::replace));
}

}  // namespace clgauge::verify
