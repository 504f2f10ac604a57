// Scores perf_tune's search on recorded search spaces, which takes no device and has no noise:
//
//   score_search FILE.csv...
//
// A file has a heading, and then a line for each allowed configuration: its values, and last its
// time, which is empty if it failed. The score is the space's best time over the best time found.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <limits>
#include <ranges>

#include "support/files.hpp"
#include "support/text.hpp"
#include "tune/search/search.hpp"

namespace clgauge::tune {
namespace {

constexpr std::array<std::size_t, 3> budgets{50, 100, 200};
constexpr std::uint64_t seeds = 20;
constexpr double never = std::numeric_limits<double>::infinity();
using scores = std::array<double, budgets.size()>;

struct recorded_space {
  std::vector<search_space::dimension> dimensions;
  std::map<point, std::optional<double>> times;
  double best = never;
};

std::size_t index_of(const std::string& value, std::vector<std::string>& values) {
  const auto index = static_cast<std::size_t>(std::ranges::find(values, value) - values.begin());
  if (index == values.size()) values.push_back(value);
  return index;
}

recorded_space read_space(const std::string& path) {
  const std::vector<std::string> lines = split(trim(read_text_file(path, 1 << 28)), '\n');
  recorded_space space;
  for (const std::string& name : split(lines.front(), ',')) space.dimensions.push_back({name, {}});
  space.dimensions.pop_back();
  for (std::size_t line = 1; line < lines.size(); ++line) {
    const std::vector<std::string> cells = split(lines[line], ',');
    char* end = nullptr;
    const double time = std::strtod(cells.back().c_str(), &end);
    const bool has_failed = cells.back().empty();
    const bool has_outcome = has_failed || time > 0;
    if (cells.size() != space.dimensions.size() + 1 || *end != 0 || !has_outcome) {
      throw usage_error(fmt::format("{}:{}: expected {} values, and a positive time or none", path,
                                    line + 1, space.dimensions.size()));
    }
    point at;
    for (auto& [name, values] : space.dimensions) at.push_back(index_of(cells[at.size()], values));
    space.times[at] = has_failed ? std::nullopt : std::optional(time);
    if (!has_failed) space.best = std::min(space.best, time);
  }
  if (space.best == never) throw usage_error(path + " holds no time");
  return space;
}

scores mean_scores(const recorded_space& recorded) {
  const search_space space(recorded.dimensions, {});
  const auto all = std::views::keys(recorded.times) | std::ranges::to<std::vector>();
  scores mean{};
  for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
    search search(space, all, all.front(), seed);
    double best = never;
    for (std::size_t tries = 0, budget = 0; budget < budgets.size();) {
      if (const std::optional<point> next = search.next()) {
        search.report(*next, recorded.times.at(*next));
        best = std::min(best, recorded.times.at(*next).value_or(never));
      }
      if (++tries == budgets[budget]) mean[budget++] += recorded.best / best / seeds;
    }
  }
  return mean;
}

void print_scores(const std::vector<std::string>& paths) {
  if (paths.empty()) throw usage_error("give one or more CSV files");
  const auto print = [](const std::string& title, const scores& each) {
    fmt::print("{:<32}{:>8.3f}{:>8.3f}{:>8.3f}\n", title, each[0], each[1], each[2]);
  };
  fmt::print("{:<32}{:>8}{:>8}{:>8}\n", "tries", budgets[0], budgets[1], budgets[2]);
  scores mean{};
  for (const std::string& path : paths) {
    const scores own = mean_scores(read_space(path));
    print(std::filesystem::path(path).stem(), own);
    for (std::size_t at = 0; at < own.size(); ++at) {
      mean[at] += own[at] / static_cast<double>(paths.size());
    }
  }
  print("mean", mean);
}

}  // namespace
}  // namespace clgauge::tune

int main(int argc, char** argv) try {
  clgauge::tune::print_scores({argv + 1, argv + argc});
  return clgauge::exit_passed;
} catch (const std::exception& error) {
  clgauge::print_error("score_search", error.what());
  return clgauge::exit_could_not_run;
}
