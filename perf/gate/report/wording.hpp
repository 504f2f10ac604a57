#pragma once

#include <array>
#include <string>
#include <vector>

#include "gate/verdicts/judge.hpp"

namespace clgauge::gate {

/// How a report sets off text that is not the gate's own.
using quoting = std::string (*)(const std::string&);

struct column {
  const char* title;
  bool is_number;
};

inline constexpr std::array<column, 8> columns{{{"verdict", false},
                                                {"row", false},
                                                {"baseline", true},
                                                {"candidate", true},
                                                {"change", true},
                                                {"interval", true},
                                                {"runs", true},
                                                {"note", false}}};

using table_line = std::array<std::string, columns.size()>;

table_line cells_of(const judged_row& row, quoting quote);

/// Such as "+12.0% [+8.1%, +16.0%], threshold 5%; a note".
std::string describe(const judged_row& row, quoting quote);
std::string describe(const std::vector<remark>& notes, quoting quote);

/// Such as "FAILED: 1 slower, 5 same".
std::string headline(const judgement& result, quoting quote);

/// The sides, the confidence and the gate's notes, a line each.
std::vector<std::string> preamble(const judgement& result, quoting quote);

}  // namespace clgauge::gate
