#include "engine/rows/tuning_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clgauge/detail/registry.hpp"
#include "model/json.hpp"
#include "support/files.hpp"
#include "support/quantities.hpp"

namespace clgauge {
namespace {

const std::vector<axis_definition>& axes_of_winner(const json& winner) {
  for (const operation_entry* operation : operations()) {
    for (const implementation_entry* each : operation->implementations) {
      if (winner.at("operation") == operation->name && winner.at("implementation") == each->name) {
        return each->options.axes;
      }
    }
  }
  throw usage_error("this suite has no " + winner.at("name").get<std::string>());
}

tuning_file::fit fit_of(const json& winner) {
  const std::vector<axis_definition>& axes = axes_of_winner(winner);
  tuning_file::fit fit{winner.at("implementation"), {}, {}};
  for (const auto& [name, value] : winner.at("tuning").items()) {
    const bool is_axis = std::ranges::count(axes, name, &axis_definition::name) > 0;
    (is_axis ? fit.axes : fit.settings)[name] =
        value.is_string() ? value.get<std::string>() : json_text(value);
  }
  if (fit.settings.empty()) return fit;
  const auto owner = std::ranges::find_if(axes, [](auto& axis) { return bool(axis.search); });
  if (owner == axes.end()) throw usage_error("this suite does not know " + fit.text());
  owner->parse(fit.text());
  return fit;
}

std::vector<tuning_file::fit> fits_of(const json& winners) {
  std::multimap<double, tuning_file::fit, std::greater<>> by_size;
  for (const json& winner : winners.get_ref<const json::array_t&>()) {
    if (!winner.at("tuning").is_null()) by_size.emplace(winner.value("n", 0.0), fit_of(winner));
  }
  std::vector<tuning_file::fit> fits;
  for (const auto& entry : by_size) {
    const tuning_file::fit& fit = entry.second;
    if (fit.settings.empty()) continue;
    const auto same = std::ranges::find_if(fits, [&](const tuning_file::fit& other) {
      return other.implementation == fit.implementation && other.axes == fit.axes;
    });
    if (same == fits.end()) {
      fits.push_back(fit);
    } else {
      same->settings.insert(fit.settings.begin(), fit.settings.end());
    }
  }
  if (!fits.empty()) return fits;
  throw usage_error(
      "it holds no settings of the tuned kernels; to run any other winner, give its `flags`");
}

}  // namespace

std::string tuning_file::fit::text() const {
  std::string joined;
  for (const auto& [name, value] : settings) {
    joined += fmt::format("{}{}={}", joined.empty() ? "" : "+", name, value);
  }
  return joined;
}

tuning_file tuning_file::read(const std::filesystem::path& path) {
  const std::string text = read_text_file(path, 256 << 20);
  try {
    const json file = json::parse(text);
    const json& context = file.at("context");
    return {path, context.at("device"), context.value("board", ""), fits_of(file.at("winners"))};
  } catch (const json::exception& error) {
    throw bad_value("--tuning_file", path,
                    fmt::format("it is not what perf_tune --fit writes ({})", error.what()));
  } catch (const usage_error& error) {
    throw bad_value("--tuning_file", path, error.what());
  }
}

tuning_file& tuning_file::current() {
  static tuning_file file;
  return file;
}

std::string tuning_file::settings_for(const row& row) const {
  for (const fit& each : fits) {
    const bool applies = each.implementation == row.implementation->name &&
                         std::ranges::all_of(row.implementation_axes, [&](const axis_value& own) {
                           const auto fitted = each.axes.find(own.axis->name);
                           return fitted == each.axes.end() || fitted->second == own.text;
                         });
    if (applies) return each.text();
  }
  return "";
}

}  // namespace clgauge
