#include "worker/protocol.hpp"

namespace clgauge::worker {

CLGAUGE_DEFINE_JSON(left_out_row, name, reason)
CLGAUGE_DEFINE_JSON(tuning_parameter, name, values, is_integer)
CLGAUGE_DEFINE_JSON(tuning_axis, name, flag, is_integer, usual, hides_usual, is_macro,
                    may_change_result, parameters)
CLGAUGE_DEFINE_JSON(tuning_space, start, axes, where, fingerprint, is_on_cpu, is_disturbed_by_host,
                    worker_memory_share)
CLGAUGE_DEFINE_JSON(hello, protocol, context, rows, left_out, spaces, input_files)

std::vector<model::result> hello::left_out_results() const {
  std::vector<model::result> results;
  for (const auto& [name, reason] : left_out) {
    results.push_back({{}, model::status::left_out, reason});
    results.back().row.name = name;
  }
  return results;
}

}  // namespace clgauge::worker
