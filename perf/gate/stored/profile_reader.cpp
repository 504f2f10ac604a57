#include "gate/stored/profile_reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "support/errors.hpp"

namespace clgauge::gate {
namespace {

struct function_total {
  double seconds = 0;
  std::uint64_t launches = 0;
  std::set<std::string> source_hashes{};
  std::string usual_size{};
};

/// Such as "640x480 / 16x16".
std::string usual_size_of(const json& kernel) {
  const json& size = kernel.at("work_sizes").at(0);
  const auto joined = [&](const char* key) {
    return fmt::format("{}", fmt::join(size.at(key).get<std::vector<std::uint64_t>>(), "x"));
  };
  return joined("global") + (size.at("local").is_null() ? "" : " / " + joined("local"));
}

json context_of_profile(const json& profile) {
  std::map<std::string, std::set<std::string>> facts;
  for (const json& device : profile.at("devices")) {
    facts["device"].insert(device.at("name").get<std::string>());
    facts["board"].insert(device.value("board", ""));
    facts["driver"].insert(device.at("driver").get<std::string>());
    if (device.contains("compute_units"))
      facts["compute_units"].insert(json_text(device["compute_units"]));
  }
  json context = json::object();
  for (const auto& [key, values] : facts) context[key] = fmt::format("{}", fmt::join(values, ", "));
  return context;
}

}  // namespace

side side_of_profile(const json& profile, const std::string& metric) {
  if (profile.at("clgauge_profile") != 1)
    throw usage_error("it is a profile of a later format; use a newer perf_gate");
  if (metric != "real_time") throw usage_error("a profile has no " + metric);
  std::map<std::string, function_total> functions;
  for (const json& kernel : profile.at("kernels")) {
    function_total& total = functions[kernel.at("function")];
    total.seconds += kernel.at("total_seconds").get<double>();
    total.launches += kernel.at("count").get<std::uint64_t>();
    total.source_hashes.insert(kernel.value("source_hash", ""));
    if (total.usual_size.empty())
      total.usual_size = usual_size_of(kernel);  // The longest come first.
  }
  if (functions.empty()) throw usage_error("its program launched no kernel");
  side run;
  run.is_profile = true;
  run.set_context(context_of_profile(profile));
  // A program that has ended early has launched fewer kernels, and would look faster.
  run.was_interrupted = profile.at("exit_status") != 0;
  for (const auto& [name, total] : functions) {
    row_result& row = run.rows[name];
    row.row.name = name;
    row.source_hash = fmt::format("{}", fmt::join(total.source_hashes, ""));
    row.launches = fmt::format("{} of {}", total.launches, total.usual_size);
    if (total.seconds > model::longest_placeholder_seconds * static_cast<double>(total.launches)) {
      row.add_sample({1, total.seconds});
    } else {
      row.reason = "the driver's timestamps are placeholders";
    }
  }
  return run;
}

}  // namespace clgauge::gate
