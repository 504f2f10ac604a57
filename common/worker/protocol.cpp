#include "worker/protocol.hpp"

namespace clgauge::worker {

CLGAUGE_DEFINE_JSON(left_out_row, name, reason)
CLGAUGE_DEFINE_JSON(hello, protocol, context, rows, left_out)

std::vector<model::result> hello::left_out_results() const {
  std::vector<model::result> results;
  for (const auto& [name, reason] : left_out) {
    results.push_back({{}, model::status::left_out, reason});
    results.back().row.name = name;
  }
  return results;
}

}  // namespace clgauge::worker
